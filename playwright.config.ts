import { defineConfig } from "@playwright/test";
import { BROWSERS } from "./e2e/webdriver/browsers.ts";
import { CHROMIUM_FLAGS, findChromium } from "./test/support/chromium.ts";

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
    launchOptions: { executablePath: findChromium(), args: CHROMIUM_FLAGS },
  },
});
