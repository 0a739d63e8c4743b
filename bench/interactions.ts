// Times the page, from an input to the frame that shows its result.

import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { pairs, quantile, sum } from "d3";
import type { App } from "./browser.ts";
import { timeFamilies, timeFilter, waitForFigures } from "./filters.ts";

/** Opens a page with a cold cache, and reports what was transferred by the time that `ready` shows in its own fonts. */
async function open(app: App, name: string, hash: string, ready: string): Promise<Page> {
  const page = await app.open(hash);
  await page.waitForSelector(ready);
  const shown = await page.evaluate(() => performance.now());
  await page.waitForLoadState("networkidle");
  const bytes = await page.evaluate(() =>
    performance.getEntries().reduce((sum, entry) => sum + ((entry as PerformanceResourceTiming).transferSize ?? 0), 0),
  );
  console.log(`${name}: shown after ${Math.round(shown)} ms, with ${Math.round(bytes / 1000)} KB transferred in all`);
  return page;
}

/** A control, and the value that it is set to. Without a value it is clicked. */
type Input = [selector: string, value?: string];

/**
 * Inputs come at the start of a frame, as a browser delivers them. `script` lasts until `watched` has changed, and
 * `painted` until the next frame has been laid out and painted.
 */
async function time(page: Page, name: string, inputs: Input[], watched: string, pause = 60): Promise<void> {
  const runs: { script: number; painted: number }[] = [];
  for (const input of inputs) {
    await page.waitForTimeout(pause);
    runs.push(
      await page.evaluate(
        async ([[selector, value], target]) => {
          const control = document.querySelector(selector) as HTMLInputElement;
          const changes = { subtree: true, characterData: true, childList: true };
          const view = document.querySelector(target) as Node;
          await new Promise(requestAnimationFrame);
          const start = performance.now();
          let inFrame = true;
          // A message runs as soon as the frame that it was posted in has been painted.
          const painted = () =>
            new Promise<number>((resolve) => {
              const { port1, port2 } = new MessageChannel();
              port1.onmessage = () => resolve(performance.now() - start);
              port2.postMessage(0);
            });
          const first = painted().finally(() => (inFrame = false));
          // An observer that stayed would slow every later input.
          const changed = new Promise((resolve) =>
            new MutationObserver((_, observer) => resolve(observer.disconnect())).observe(view, changes),
          );
          if (value === undefined) control.click();
          else {
            // React listens only for a value that was set as a user would set it.
            Object.getOwnPropertyDescriptor(Object.getPrototypeOf(control), "value")?.set?.call(control, value);
            control.dispatchEvent(new Event(control.type === "range" ? "input" : "change", { bubbles: true }));
          }
          await changed;
          const script = performance.now() - start;
          return { script, painted: await (inFrame ? first : new Promise(requestAnimationFrame).then(painted)) };
        },
        [input, watched] as const,
      ),
    );
  }
  const at = (key: "script" | "painted") =>
    [0.5, 0.95].map((share) => quantile(runs, share, (run) => run[key])?.toFixed(1));
  const [[median, slow], [scriptMedian, scriptSlow]] = [at("painted"), at("script")];
  console.log(
    `${name}: painted after ${median} ms (95th percentile ${slow}); changed after ${scriptMedian} (${scriptSlow})`,
  );
}

/** The 95th percentile of the frames while a box scrolls from end to end. */
async function scroll(page: Page, name: string, selector: string): Promise<void> {
  const gaps = await page
    .locator(selector)
    .first()
    .evaluate(async (box) => {
      const times: number[] = [];
      for (let i = 0; i <= 120; i++) {
        box.scrollTo(0, (box.scrollHeight * i) / 120);
        times.push(await new Promise(requestAnimationFrame));
      }
      return times.slice(1).map((time, i) => time - times[i]);
    });
  console.log(
    `${name}: frames of ${quantile(gaps, 0.95)?.toFixed(1)} ms at the 95th percentile, and ${Math.max(...gaps).toFixed(0)} at most`,
  );
}

const FRAME_MS = 1000 / 60;

/** Drags a slider from end to end in a second, six times, with a move of the mouse for each frame of a 60 Hz screen. */
async function drag(page: Page, name: string, selector: string): Promise<void> {
  const { x, y, width, height } = await page
    .locator(selector)
    .evaluate((slider) => slider.getBoundingClientRect().toJSON());
  const moveFor = (frame: number) =>
    page.mouse.move(x + 1 + ((width - 2) * (1 - Math.cos((Math.PI * frame) / 60))) / 2, y + height / 2);
  await moveFor(0);
  await page.mouse.down();
  const frames = await page.evaluateHandle(() => {
    const times: number[] = [];
    let isHeld = true;
    addEventListener("pointerup", () => (isHeld = false), { once: true });
    requestAnimationFrame(function note(time) {
      times.push(time);
      if (isHeld) requestAnimationFrame(note);
    });
    return times;
  });
  // A hand does not wait for the page to answer.
  await Promise.all(Array.from({ length: 360 }, (_, frame) => sleep(frame * FRAME_MS).then(() => moveFor(frame))));
  await page.mouse.up();
  const gaps = pairs(await frames.jsonValue(), (before, after) => after - before);
  const due = Math.round(sum(gaps) / FRAME_MS);
  console.log(
    `${name}: frames of ${quantile(gaps, 0.95)?.toFixed(1)} ms at the 95th percentile, and ${due - gaps.length} of ${due} dropped`,
  );
}

const repeated = (count: number, input: (i: number) => Input) => Array.from({ length: count }, (_, i) => input(i));

export async function timeInteractions(app: App): Promise<void> {
  const front = await open(app, "The front page", "", ".chart-leak .boundary");
  const heats = [0.2, 0.6, 1, 1.2, 1.4, 1.8];
  await time(
    front,
    "Its slider",
    repeated(60, (i) => [".dial [type=range]", `${heats[i % heats.length]}`]),
    ".dial",
  );
  await drag(front, "Dragging it", ".dial [type=range]");
  await front.close();

  const explore = await open(app, "Explore", "#/explore", ".chart-leak .boundary");
  await time(
    explore,
    "The slider",
    repeated(60, (i) => ["[aria-label=Temperature]", `${(i + 1) / 20}`]),
    ".inspector",
  );
  await drag(explore, "Dragging it", "[aria-label=Temperature]");
  const token = (i: number): Input => [`[data-temperature="${[1.5, 0.8][i % 2]}"] [data-position="${(7 * i) % 90}"]`];
  await time(explore, "Choosing a token", repeated(40, token), ".sentence", 300);
  await time(explore, "The same, until its pictures follow", repeated(40, token), ".chart-candidates", 300);
  await time(
    explore,
    "The next prompt, not fetched ahead",
    repeated(30, () => ["[aria-label='Next prompt']"]),
    ".traces",
    200,
  );
  await explore.getByRole("searchbox").fill("a");
  await scroll(explore, "Scrolling the prompts", ".prompt-search ul");
  await explore.close();

  const figures = await open(app, "Figures", "#/figures", "#figure-4 svg");
  await timeFamilies(figures, "A family filter at the scorecard");
  await timeFilter(figures, "The filter on K, on first use", "Head size", ["100"]);
  await timeFilter(figures, "The same again", "Head size", ["", "100", "", "100", "", "100", ""]);
  await scroll(figures, "Scrolling Figures while its figures load", ".figures");
  await waitForFigures(figures);
  await scroll(figures, "Scrolling Figures again", ".figures");
  await figures.locator("#table-2").scrollIntoViewIfNeeded();
  await timeFamilies(figures, "A family filter at Table 2, with every figure loaded");
  await figures.getByRole("radio", { name: /^All \d+ features/ }).check();
  await figures.getByRole("button", { name: "tv__mean" }).waitFor();
  await timeFamilies(figures, "The same with every feature listed");
  await figures.close();
}
