// Times Live on wasm through its page, and watches its memory over many runs. See docs/performance.md.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { median, sum } from "d3";
import { startApp } from "./browser.ts";

const { values } = parseArgs({ options: { runs: { type: "string", default: "30" } } });
const prompts = readFileSync("prompts/prompts.jsonl", "utf8").trim().split("\n").slice(-Number(values.runs));
const app = await startApp();
const page = await app.browser.newPage({ viewport: { width: 1440, height: 900 } });
page.setDefaultTimeout(300_000);
await page.goto(`${app.url}#/live?device=wasm`);

/** The page's main-thread tasks of over 50 ms since the last call. */
const longTasks = await page.evaluateHandle(() => {
  const durations: number[] = [];
  new PerformanceObserver((list) => durations.push(...list.getEntries().map((entry) => entry.duration))).observe({
    type: "longtask",
  });
  return durations;
});

/** Runs from the press of Generate to the last token on screen. */
async function run(prompt: string) {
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
async function megabytes(): Promise<number> {
  return page.evaluate("performance.measureUserAgentSpecificMemory().then(({ bytes }) => Math.round(bytes / 1e6))");
}

await run("Hello");
console.log(`Long tasks while loading: ${JSON.stringify(await longTasks.evaluate((list) => list.splice(0)))}`);
const runs = [];
const memory = [];
for (const [i, line] of prompts.entries()) {
  runs.push(await run(JSON.parse(line).text));
  if (i % 10 === 9 || i === 0) memory.push(`${await megabytes()} MB after ${i + 1}`);
}
const rates = runs.map(({ tokens, seconds }) => tokens / seconds);
const overall = sum(runs, (r) => r.tokens) / sum(runs, (r) => r.seconds);
console.log(
  `Three lanes, ${runs.length} runs: ${overall.toFixed(1)} tokens/s in all, median ${median(rates)?.toFixed(1)}`,
);
console.log(`Long tasks while running: ${JSON.stringify(await longTasks.jsonValue())}`);
console.log(`Memory: ${memory.join(", ")}`);
await app.close();
