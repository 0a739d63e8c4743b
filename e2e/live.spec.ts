import { expect } from "@playwright/test";
import { prepareModel } from "../src/models/node/prepare.ts";
import { CHROMIUM_FLAGS, findTestChromium } from "../test/support/chromium.ts";
import { run, serve } from "../test/support/cli.ts";
import { mockHub } from "../test/support/mock-hub.ts";
import { CHECKPOINT, scratch } from "../test/support/paths.ts";
import { divergenceFromCpu, generate, more, savedRun, status, withoutIds } from "./live-support.ts";
import { expectAccessible, sentence, serveForFile, test, tokens } from "./support.ts";

let hub: Awaited<ReturnType<typeof mockHub>>;

// The cache starts empty, so the app has to prepare the real model itself.
const app = serveForFile(async () => {
  hub = await mockHub(CHECKPOINT);
  return serve([], { HF_ENDPOINT: hub.url, HF_HUB_DOWNLOAD_TIMEOUT: "2" });
});
test.afterAll(() => hub.close());
// The real model runs on wasm that is optimized, as a visitor's is.
test.use({ launchOptions: { executablePath: findTestChromium(), args: CHROMIUM_FLAGS } });

test("wasm: the app prepares SmolLM2-135M, writes three traces, and stops at once", async ({ page }) => {
  await page.goto(`${app.url}#/live`);
  await more(page, "Settings");
  await page.getByLabel("Device").selectOption("wasm");
  await page.keyboard.press("Escape");
  await generate(page, "  ");
  await expect(page.getByRole("alert")).toContainText("the prompt is empty");

  hub.cutShort = true;
  await generate(page, "What is the capital of France?", 10);
  await expect(page.getByRole("alert")).toContainText("was cut short");
  hub.cutShort = false;
  await generate(page, "What is the capital of France?");
  await expect(status(page)).toContainText(/\d+ MB of \d+ MB/);
  const { path, traces } = await savedRun(page);
  await expect(status(page)).toContainText(/wasm · [2-4] threads/);
  expect(traces.map((trace) => trace.temperature)).toEqual([0.3, 0.8, 1.5]);
  expect(traces[0].text).toContain("Paris");
  expect((await tokens(page, 0.3).allTextContents()).join("")).toBe(traces[0].text);
  expect(await divergenceFromCpu(traces, await prepareModel("HuggingFaceTB/SmolLM2-135M-Instruct"))).toBeLessThan(0.01);
  await run(["import", path, "--out", scratch()]);
  await tokens(page, 0.3).first().click();
  await expect(sentence(page)).toContainText(`“${traces[0].steps[0].token}”`);
  await expectAccessible(page);

  await generate(page, "Write a long story about the sea.", 300);
  await expect(tokens(page, 0.3).nth(12)).toBeAttached();
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(status(page)).toContainText("Stopped");
  const stoppedAt = await page.locator("[data-position]").count();
  await page.waitForTimeout(700);
  await expect(page.locator("[data-position]")).toHaveCount(stoppedAt);

  await generate(page, "word ".repeat(3000) + "1".repeat(990));
  await expect(page.getByRole("alert")).toContainText("past the model's limit");
  await expect(page.locator("[data-position]")).toHaveCount(stoppedAt);

  await generate(page, "What is the capital of France?", 10);
  expect(withoutIds((await savedRun(page)).traces)).toEqual(withoutIds(traces));

  await more(page, "Score a text");
  await page.getByLabel("Response").fill("The capital of France is Paris.");
  await page.getByRole("button", { name: "Score", exact: true }).click();
  await expect(status(page)).toContainText("Supplied, not sampled");
  await tokens(page, 0.8).getByText("Paris").click();
  await expect(sentence(page)).toContainText("The supplied text has “Paris”, its first choice");
});

for (const [adapter, device] of [
  [null, "wasm"],
  [{ info: { isFallbackAdapter: true } }, "wasm"],
  [{ info: {} }, "WebGPU"],
]) {
  test(`with the adapter ${JSON.stringify(adapter)}, the automatic choice is ${device}`, async ({ page }) => {
    await page.addInitScript((found) => Object.assign(navigator.gpu, { requestAdapter: async () => found }), adapter);
    await page.goto(`${app.url}#/live`);
    await expect(status(page)).toContainText(`8 bits · ${device}`);
  });
}
