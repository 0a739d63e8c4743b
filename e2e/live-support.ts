import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { prepareModel } from "../src/models/node/prepare.ts";
import { loadEngine } from "../src/models/runtime/engine.ts";
import { parseLines } from "../test/support/cli.ts";
import { largestGap } from "../test/support/numbers.ts";
import { scratch } from "../test/support/paths.ts";
import { writeTinyLlama } from "../test/support/tiny-llama.ts";

export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });

/** With the seed that `generate` sets, its lanes run past the first 50 tokens. */
export const tinyModel = () => prepareModel(writeTinyLlama(scratch(), { config: { tie_word_embeddings: false } }));

export const status = (page: Page) => page.getByRole("status");
export const LOADING = { timeout: 150_000 };

export async function generate(page: Page, prompt: string, length?: number, press = "Generate") {
  if (length) {
    await page.getByRole("button", { name: "Settings" }).click();
    await page.getByLabel("Length").selectOption(`${length}`);
    await page.getByLabel("Seed").fill("7");
    await page.keyboard.press("Escape");
  }
  await page.getByRole("textbox", { name: "Prompt" }).fill(prompt);
  await page.getByRole("button", { name: press, exact: true }).click();
}

export async function savedRun(page: Page, word = "Finished") {
  await expect(status(page)).toContainText(word, LOADING);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: /^Save/ }).click(),
  ]);
  return { path: await download.path(), traces: parseLines(readFileSync(await download.path(), "utf8")) };
}

/** Every run has ids of its own, so two runs are compared without them. */
export const withoutIds = (traces) => JSON.parse(JSON.stringify(traces).replaceAll(traces[0].prompt_id, ""));

/** The largest gap between a run's recorded logits and the CPU's on the same tokens, in float arithmetic. */
export async function gapFromCpu(traces, { path, card }): Promise<number> {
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
export const AGREEMENT = 1 / 128 + 0.002;

/** Runs `code` in each new model worker, before anything else. */
export function inWorker(page: Page, code: string) {
  return page.context().route("**/model.worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `${code};\n${await response.text()}` });
  });
}
