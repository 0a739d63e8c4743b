import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { mean } from "../src/math/aggregates.ts";
import { divergence } from "../src/math/divergence.ts";
import { type PreparedModel, prepareModel } from "../src/models/node/prepare.ts";
import { loadEngine } from "../src/models/runtime/engine.ts";
import { parseLines, serve } from "../test/support/cli.ts";
import { largestGap } from "../test/support/numbers.ts";
import { scratch } from "../test/support/paths.ts";
import { writeTinyLlama } from "../test/support/tiny-llama.ts";
import { download, serveForFile } from "./support.ts";

export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });

/** With the seed that `generate` sets, its lanes run past the first 50 tokens. */
export const tinyModel = (config = {}) =>
  prepareModel(writeTinyLlama(scratch(), { config: { tie_word_embeddings: false, ...config } }));

/** As `serveForFile`, with a tiny model in the cache. `open` goes to Live with that model. */
export function serveTinyModel(config = {}, start?: (tiny: PreparedModel) => ReturnType<typeof serve>) {
  const tiny = {} as PreparedModel;
  const app = serveForFile(async () => {
    Object.assign(tiny, await tinyModel(config));
    return start ? start(tiny) : serve();
  });
  const open = (page: Page, device = "wasm", model = tiny.card.folder) =>
    page.goto(`${app.url}#/live?model=${model}&device=${device}`);
  return { app, tiny, open };
}

export const alert = (page: Page) => page.getByRole("alert");

/** The report of a thousand draws is an `output`, which has this role too. */
export const status = (page: Page) => page.getByRole("status").and(page.locator(":not(output)"));
export const LOADING = { timeout: 150_000 };

/** Chooses an entry of Live's More. */
export async function more(page: Page, entry: string) {
  await button(page, "More").click();
  await button(page, entry).click();
}

export async function setPace(page: Page, pace: string) {
  await more(page, "Settings");
  await page.getByRole("complementary", { name: "More" }).getByLabel("Pace").selectOption(pace);
  await page.keyboard.press("Escape");
}

/** `press` is the form's button, or "Step" to write only the first token. */
export async function generate(page: Page, prompt: string, length?: number, press = "Generate") {
  if (length) {
    await more(page, "Settings");
    await page.getByLabel("Length").selectOption(`${length}`);
    await page.getByLabel("Seed").fill("7");
    await page.keyboard.press("Escape");
  }
  await page.getByRole("textbox", { name: "Prompt" }).fill(prompt);
  await (press === "Step" ? more(page, "Step by step") : button(page, press).click());
}

export async function savedRun(page: Page, word = "Finished") {
  await expect(status(page)).toContainText(word, LOADING);
  await button(page, "Share").click();
  const path = await download(button(page, "Save as trace JSONL"));
  await page.keyboard.press("Escape");
  return { path, traces: parseLines(readFileSync(path, "utf8")) };
}

/** Every run has ids of its own, so two runs are compared without them. */
export const withoutIds = (traces) => JSON.parse(JSON.stringify(traces).replaceAll(traces[0].prompt_id, ""));

/** For each position of a run, its recorded logits and the CPU's for the same candidates, both as distances from the first. */
async function pairWithCpu(traces, { path, card }, graph): Promise<[recorded: number[], cpu: number[]][]> {
  const { model, tokenizer, dispose } = await loadEngine(path, card, "cpu", { graph });
  const pairs = [];
  for (const { prompt, steps } of traces) {
    const row = model.open();
    let feed = tokenizer.encodePrompt(prompt);
    for (const { id, ids, logits } of steps) {
      const [cpu] = await model.feed([{ row, tokens: feed }]);
      pairs.push([logits, ids.map((candidate) => cpu[candidate] - cpu[ids[0]])]);
      feed = [id];
    }
  }
  await dispose();
  return pairs;
}

/**
 * The largest gap between a run's logits and the CPU's, in the same arithmetic. Integer arithmetic turns a difference in
 * the last digit into a whole step of rounding now and then, so on wasm this suits only a tiny model.
 */
export async function gapFromCpu(traces, prepared): Promise<number> {
  const { device, unverified } = traces[0].provenance;
  const pairs = await pairWithCpu(traces, prepared, device === "wasm" && !unverified ? "paged" : "model");
  return Math.max(...pairs.map(([recorded, cpu]) => largestGap(recorded, cpu)));
}

/** The mean KL of a run from the CPU's numbers, over each position's candidates. */
export async function divergenceFromCpu(traces, prepared): Promise<number> {
  const pairs = await pairWithCpu(traces, prepared, traces[0].provenance.device === "webgpu" ? "model" : "paged");
  return mean(pairs.map(([recorded, cpu]) => divergence(Float32Array.from(cpu), Float32Array.from(recorded))));
}

/** Half a step of the grid, and a little for the order of sums. */
export const AGREEMENT = 1 / 128 + 0.002;

/** Runs `code` in each new model worker, before anything else. */
export function inWorker(page: Page, code: string) {
  return page.context().route("**/model.worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `${code};\n${await response.text()}` });
  });
}
