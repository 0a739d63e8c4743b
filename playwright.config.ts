import { defineConfig } from "@playwright/test";
import { BROWSERS } from "./e2e/webdriver/browsers.ts";
import { CHROMIUM_FLAGS, findTestChromium } from "./test/support/chromium.ts";

// ONNX Runtime reads this as it loads, which is before any hook of a test runs.
process.env.ORT_DISABLE_TELEMETRY = "1";

// Optimizing the runtime's wasm takes seconds on each page, which a tiny model never wins back.
const UNOPTIMIZED_WASM = "--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering";

export default defineConfig({
  testDir: "e2e",
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  projects: [
    { name: "chromium", testIgnore: "e2e/webdriver/**" },
    ...BROWSERS.map((name) => ({ name, testDir: "e2e/webdriver" })),
  ],
  use: {
    actionTimeout: 20_000,
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: findTestChromium(), args: [...CHROMIUM_FLAGS, UNOPTIMIZED_WASM] },
  },
});
