// Live on wasm through its page, beside wllama and stock transformers.js in the same browser.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { build } from "vite";
import { type Dtype, LIVE_MODEL, OFFERED_MODELS } from "../src/models/card.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { type App, startApp, watchLongTasks } from "./browser.ts";
import { fastestStock, JOB_PROMPTS } from "./generate/compare.ts";
import { JOB_SEED, LENGTH } from "./generate/jobs.ts";
import { convertToGguf, fetchCheckpoint } from "./peers.ts";
import { type BenchOptions, inScratch, onTop, promptTexts, rate, times, total, type Work } from "./support.ts";

/** From the press of Generate to the last token on screen. */
async function run(page: Page, prompt: string): Promise<Work> {
  await page.getByRole("textbox", { name: "Prompt" }).fill(prompt);
  return page.evaluate(async () => {
    const start = performance.now();
    document.querySelector<HTMLElement>(".live-form .primary")?.click();
    do await new Promise((resolve) => setTimeout(resolve, 20));
    while (document.querySelector(".live-status")?.ariaBusy === "true");
    return { seconds: (performance.now() - start) / 1000, tokens: document.querySelectorAll("[data-position]").length };
  });
}

/** The page's and its workers' memory, after a collection. The headless shell, which the tests install, cannot measure it. */
const describeMemory = (page: Page) =>
  page.evaluate<{ bytes: number }>("performance.measureUserAgentSpecificMemory()").then(
    ({ bytes }) => `${Math.round(bytes / 1e6)} MB`,
    (error) => `not measured, since that takes a whole Chromium (${error.message.split("\n")[0]})`,
  );

async function throughPage(model: string, prompts: string[], more: string[]): Promise<number> {
  const { card } = await prepareModel(model);
  const app = await startApp();
  const page = await app.open(`#/live?device=wasm&model=${card.folder}`);
  for (const name of ["More", "Settings"]) await page.getByRole("button", { name, exact: true }).click();
  await page.getByLabel("Seed").fill(`${JOB_SEED}`);
  await page.keyboard.press("Escape");
  const longTasks = await watchLongTasks(page);
  console.log(`Loading and checking the model, and a first run: ${(await run(page, "Hello")).seconds.toFixed(1)} s`);
  const runs: Work[] = [];
  for (const prompt of prompts) runs.push(await run(page, prompt));
  const speed = rate("Live, through its page", total(runs));
  console.log(`Memory: ${await describeMemory(page)}`);
  for (const [i, prompt] of more.entries()) {
    await run(page, prompt);
    if (i % 10 === 9) console.log(`Memory after ${i + 1} more runs: ${await describeMemory(page)}`);
  }
  console.log(`Main-thread tasks over 50 ms: ${JSON.stringify(await longTasks())}`);
  await app.close();
  return speed;
}

/** Each job gets a page of its own, since wasm never gives memory back. */
async function inPage<T>(app: App, job: string, ...values: unknown[]): Promise<T> {
  const page = await app.open("");
  return page.evaluate<T>(`jobs.${job}(...${JSON.stringify(values)})`).finally(() => page.close());
}

async function compare(model: string, peers: App, site: string, { large }: BenchOptions): Promise<void> {
  console.log(`\n${model}`);
  const isDefault = model === LIVE_MODEL;
  const prompts = isDefault ? JOB_PROMPTS : JOB_PROMPTS.slice(0, 1);
  const own = await throughPage(model, prompts, large && isDefault ? promptTexts().slice(-33, -3) : []);
  copyFileSync(await convertToGguf(await fetchCheckpoint(model)), join(site, "model.gguf"));
  const speeds = [rate("wllama at Q8_0", await inPage<Work>(peers, "wllama", "model.gguf", prompts))];
  // Stock transformers.js needs floats to be quick, and only the smallest model fits wasm as floats.
  if (isDefault) {
    const setting = async (dtype: Dtype, prompts: string[]) => {
      const { card } = await prepareModel(model, dtype);
      return { location: card.folder, card, device: "wasm", threads: 0, prompts };
    };
    const bare = await inPage<Work & { modelSeconds: number }>(peers, "ours", await setting("q8", prompts));
    rate("Live with nothing drawn", bare, `; ${onTop(bare.seconds / bare.modelSeconds)} of the model`);
    speeds.push(
      await fastestStock(async (dtype, some, length = LENGTH) =>
        inPage(peers, "stock", await setting(dtype, some), length),
      ),
    );
  }
  console.log(`Live is ${times(own / Math.max(...speeds))} as fast as the faster peer.`);
}

export default async function live(options: BenchOptions): Promise<void> {
  await inScratch(async (outDir) => {
    await build({
      root: "bench/generate",
      configFile: false,
      logLevel: "error",
      build: { outDir, assetsInlineLimit: 0 },
    });
    const peers = await startApp([], outDir);
    for (const model of [...OFFERED_MODELS.keys()].slice(0, options.large ? 3 : 2))
      await compare(model, peers, outDir, options);
    await peers.close();
  });
}
