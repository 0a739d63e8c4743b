// Times Figures' filters, from the input until the figures on the screen are painted anew, and until all are.
import type { Page } from "@playwright/test";
import { max, median } from "d3";
import { watchLongTasks } from "./browser.ts";

const FAMILIES = ["story", "uses", "scene", ""];
const PAUSE_MS = 300;

export const waitForFigures = (page: Page) => page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));

/** It runs in the page. A figure that has never been scrolled near is not waited for, since it is not being loaded. */
async function choose(select: HTMLSelectElement, value: string) {
  const drawn = [...document.querySelectorAll(":is(.slot, .study-notes)[aria-busy=false]")];
  const inView = drawn.filter((figure) => {
    const { top, bottom } = figure.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });
  await new Promise(requestAnimationFrame);
  const start = performance.now();
  select.value = value;
  select.dispatchEvent(new Event("change", { bubbles: true }));
  async function awaitPainted(figures: Element[]): Promise<number> {
    do await new Promise(requestAnimationFrame);
    while (figures.some((figure) => figure.ariaBusy === "true"));
    // A message runs as soon as the frame that it was posted in has been painted.
    const { port1, port2 } = new MessageChannel();
    port2.postMessage(0);
    await new Promise((resolve) => (port1.onmessage = resolve));
    return performance.now() - start;
  }
  const [seen, all] = await Promise.all([inView, drawn].map(awaitPainted));
  return { seen, all };
}

export async function timeFilter(page: Page, name: string, label: string, values: string[]): Promise<void> {
  const takeLongTasks = await watchLongTasks(page);
  const runs: Awaited<ReturnType<typeof choose>>[] = [];
  for (const value of values) {
    await page.waitForTimeout(PAUSE_MS);
    runs.push(await page.locator(`[aria-label="${label}"]`).evaluate(choose, value));
  }
  const describe = (key: "seen" | "all") => {
    const times = runs.map((run) => Math.round(run[key]));
    return `${median(times)} ms (at most ${max(times)})`;
  };
  const tasks = await takeLongTasks();
  const longest = tasks.length > 0 ? `${tasks.length} over 50 ms, the longest ${max(tasks)}` : "none over 50 ms";
  console.log(`${name}: in view after ${describe("seen")}; all after ${describe("all")}; of its tasks, ${longest}`);
}

export async function timeFamilies(page: Page, name: string): Promise<void> {
  await timeFilter(page, `${name}, on first use`, "Prompt family", FAMILIES);
  await timeFilter(page, "The same again", "Prompt family", [...FAMILIES, ...FAMILIES]);
}
