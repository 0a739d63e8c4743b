// Live on wasm through its page, beside stock transformers.js in the same browser.
import type { Page } from "@playwright/test";
import { build } from "vite";
import { type Dtype, LIVE_MODEL } from "../src/models/card.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { startApp, watchLongTasks } from "./browser.ts";
import { fastestStock, JOB_PROMPTS } from "./generate/compare.ts";
import { JOB_SEED } from "./generate/jobs.ts";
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

/** The page's and its workers' memory, after a collection. */
const megabytes = (page: Page) =>
  page.evaluate<number>("performance.measureUserAgentSpecificMemory().then(({ bytes }) => Math.round(bytes / 1e6))");

async function throughPage(more: string[]): Promise<number> {
  const app = await startApp();
  const page = await app.open("#/live?device=wasm");
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByLabel("Seed").fill(`${JOB_SEED}`);
  await page.keyboard.press("Escape");
  const longTasks = await watchLongTasks(page);
  console.log(`Loading the model and a first run: ${(await run(page, "Hello")).seconds.toFixed(1)} s`);
  const runs: Work[] = [];
  for (const prompt of JOB_PROMPTS) runs.push(await run(page, prompt));
  const speed = rate("Live, through its page", total(runs));
  for (const [i, prompt] of more.entries()) {
    await run(page, prompt);
    if (i % 10 === 9 || i === 0) console.log(`Memory after ${i + 1} more: ${await megabytes(page)} MB`);
  }
  console.log(`Main-thread tasks over 50 ms: ${JSON.stringify(await longTasks())}`);
  await app.close();
  return speed;
}

export default async function live({ large }: BenchOptions): Promise<void> {
  await prepareModel(LIVE_MODEL);
  const own = await throughPage(large ? promptTexts().slice(-33, -3) : []);
  await inScratch(async (outDir) => {
    await build({
      root: "bench/generate",
      configFile: false,
      logLevel: "error",
      build: { outDir, assetsInlineLimit: 0 },
    });
    const app = await startApp([], outDir);
    /** Each in a page of its own, since wasm never gives memory back. */
    async function job<T>(name: string, dtype: Dtype, prompts: string[], length?: number): Promise<T> {
      const { card } = await prepareModel(LIVE_MODEL, dtype);
      const setting = { location: card.folder, card, device: "wasm", threads: 0, prompts };
      const page = await app.open("");
      return page.evaluate<T>(`jobs.${name}(${JSON.stringify(setting)}, ${length})`).finally(() => page.close());
    }
    const bare = await job<Work & { modelSeconds: number }>("ours", "q8", JOB_PROMPTS);
    rate("The same with nothing drawn", bare, `; ${onTop(bare.seconds / bare.modelSeconds)} of the model`);
    const peer = await fastestStock((...request) => job<Work>("stock", ...request));
    console.log(
      `Live is ${times(own / peer)} as fast. With drawing it is ${onTop(bare.tokens / bare.modelSeconds / own)} of the model.`,
    );
    await app.close();
  });
}
