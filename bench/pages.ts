// Times the page's interactions on the bundled study, in Chromium. See docs/performance.md.
import { median, quantile } from "d3";
import { startApp } from "./browser.ts";

const { url, browser, close } = await startApp();

/** Opens a page with a cold cache, and reports what was transferred until `ready` shows. */
async function open(name: string, hash: string, ready: string) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url + hash);
  await page.waitForSelector(ready);
  const bytes = await page.evaluate(async () => {
    await document.fonts.ready;
    return performance
      .getEntries()
      .reduce((sum, entry) => sum + ((entry as PerformanceResourceTiming).transferSize ?? 0), 0);
  });
  console.log(`${name}: ${Math.round(bytes / 1000)} KB transferred`);
  await page.waitForTimeout(5000);
  return page;
}

/** Sets a control to each value in turn, and times it until `watched` has changed and been laid out. */
async function time(
  name: string,
  page: Awaited<ReturnType<typeof open>>,
  control: string,
  values: string[],
  watched: string,
) {
  const times: number[] = [];
  for (const value of values) {
    const change = async ([selector, next, target]: string[]) => {
      const [input, view] = [selector, target].map((query) => document.querySelector(query)) as [
        HTMLInputElement,
        HTMLElement,
      ];
      await new Promise((resolve) => setTimeout(resolve, 60));
      const changed = new Promise((resolve) =>
        new MutationObserver(resolve).observe(view, { subtree: true, characterData: true, childList: true }),
      );
      const start = performance.now();
      // React listens only for a value that was set as a user would set it.
      Object.getOwnPropertyDescriptor(Object.getPrototypeOf(input), "value")?.set?.call(input, next);
      input.dispatchEvent(new Event(input.type === "range" ? "input" : "change", { bubbles: true }));
      await changed;
      view.getBoundingClientRect();
      return performance.now() - start;
    };
    times.push(await page.evaluate(change, [control, value, watched]));
  }
  const [typical, slow] = [median(times), quantile(times, 0.95)].map((ms) => ms?.toFixed(1));
  console.log(`${name}: median ${typical} ms, 95th percentile ${slow} ms, over ${times.length}`);
}

const explore = await open("Explore", "", ".chart-leak .boundary");
const temperatures = Array.from({ length: 60 }, (_, i) => `${(i + 1) / 20}`);
await time("The slider", explore, "[aria-label=Temperature]", temperatures, ".inspector");
await explore.close();

const figures = await open("Figures", "#/figures", "#figure-4 svg");
const families = Array.from({ length: 20 }, (_, i) => ["story", "uses", "scene", ""][i % 4]);
await time("The family filter", figures, "[aria-label='Prompt family']", families, "#table-2");
await figures.getByRole("radio", { name: /^All \d+ features/ }).check();
await figures.getByRole("button", { name: "tv__mean" }).waitFor();
await time("The same with every feature listed", figures, "[aria-label='Prompt family']", families, "#table-2");

await close();
