import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { loadEngine } from "../src/engine/engine.ts";
import { prepareModel } from "../src/model/prepare.ts";
import { parseLines, run, serve } from "../test/support/cli.ts";
import { mockHub } from "../test/support/mock-hub.ts";
import { largestGap } from "../test/support/numbers.ts";
import { CHECKPOINT, scratch } from "../test/support/paths.ts";
import { LLAMA3_ROPE, writeTinyLlama } from "../test/support/tiny-llama.ts";
import { expectAccessible, sentence, test, tokens } from "./support.ts";

let app: Awaited<ReturnType<typeof serve>>;
let hub: Awaited<ReturnType<typeof mockHub>>;

// The cache starts empty, so the app has to prepare the real model itself.
test.beforeAll(async () => {
  hub = await mockHub(CHECKPOINT);
  Object.assign(process.env, { THERMOSCOPE_CACHE: scratch(), HF_ENDPOINT: hub.url, ORT_DISABLE_TELEMETRY: "1" });
  app = await serve();
});
test.afterAll(() => [app.stop(), hub.close()]);

const status = (page: Page) => page.getByRole("status");
const LOADING = { timeout: 150_000 };

async function generate(page: Page, prompt: string, length?: number) {
  if (length) {
    await page.getByRole("button", { name: "Settings" }).click();
    await page.getByLabel("Length").selectOption(`${length}`);
    await page.getByLabel("Seed").fill("7");
    await page.keyboard.press("Escape");
  }
  await page.getByRole("textbox", { name: "Prompt" }).fill(prompt);
  await page.getByRole("button", { name: "Generate" }).click();
}

async function savedRun(page: Page) {
  await expect(status(page)).toContainText("Finished", LOADING);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: /^Save/ }).click(),
  ]);
  return { path: await download.path(), traces: parseLines(readFileSync(await download.path(), "utf8")) };
}

/** The largest gap between a run's recorded logits and the CPU's on the same tokens, in float arithmetic. */
async function gapFromCpu(traces, { path, card }): Promise<number> {
  const { model, tokenizer, dispose } = await loadEngine(path, card, "cpu", { graph: "expanded" });
  const gaps = [];
  for (const { prompt, steps } of traces) {
    const row = model.open();
    let feed = tokenizer.encodePrompt(prompt);
    for (const { id, ids, logits } of steps) {
      const [cpu] = await model.feed([{ row, tokens: feed }]);
      gaps.push(
        largestGap(
          logits,
          ids.map((candidate) => cpu[candidate] - cpu[ids[0]]),
        ),
      );
      feed = [id];
    }
  }
  await dispose();
  return Math.max(...gaps);
}

/** Half a step of the grid, and a little for the order of sums. */
const AGREEMENT = 1 / 128 + 0.002;

test("wasm: the app prepares SmolLM2-135M, writes three traces, and stops at once", async ({ page }) => {
  await page.goto(`${app.url}#/live`);
  await page.getByRole("button", { name: "Settings" }).click();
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
  expect(await gapFromCpu(traces, await prepareModel("HuggingFaceTB/SmolLM2-135M-Instruct"))).toBeLessThan(AGREEMENT);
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
  expect((await savedRun(page)).traces).toEqual(traces);
});

test("WebGPU: a tiny Llama runs there when asked to, and agrees with the CPU", async ({ page }) => {
  const options = { config: { tie_word_embeddings: false, rope_scaling: LLAMA3_ROPE } };
  const prepared = await prepareModel(writeTinyLlama(scratch(), options));
  await page.goto(`${app.url}#/live?model=${prepared.card.folder}&device=webgpu`);
  await generate(page, "Hello there", 10);
  const { traces } = await savedRun(page);
  await expect(status(page)).toContainText("WebGPU");
  expect(traces.flatMap((trace) => trace.steps).length).toBeGreaterThan(15);
  expect(await gapFromCpu(traces, prepared)).toBeLessThan(AGREEMENT);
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

test("constant logits and a missing model file stop the run and say so, and the next run works", async ({ page }) => {
  const dead = await prepareModel(
    writeTinyLlama(scratch(), { edit: (name, values) => name === "model.norm" && values.fill(0) }),
  );
  const sound = await prepareModel(writeTinyLlama(scratch()));
  await page.goto(`${app.url}#/live?model=${dead.card.folder}&device=wasm`);
  await generate(page, "Hello", 10);
  await expect(page.getByRole("alert")).toContainText("the logits are all equal");

  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByLabel("Model").selectOption(sound.card.folder);
  await page.keyboard.press("Escape");
  await page.context().route("**/weights-0.bin", (route) => route.fulfill({ status: 404 }));
  await generate(page, "Hello");
  await expect(page.getByRole("alert")).toContainText("weights-0.bin");
  await page.context().unrouteAll();
  await generate(page, "Hello");
  await expect(status(page)).toContainText("Finished");
});
