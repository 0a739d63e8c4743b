import type { AddressInfo } from "node:net";
import { chromium, type Page } from "@playwright/test";
import { builtApp } from "../src/server/app-build.ts";
import { startServer } from "../src/server/server.ts";
import { siteStudies } from "../src/server/site-studies.ts";
import { CHROMIUM_FLAGS, findChromium } from "../test/support/chromium.ts";

/** The production build on a free port, and a browser to open it in. */
export async function startApp(...folders: string[]) {
  const server = await startServer(await builtApp(), siteStudies(folders), 0);
  const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_FLAGS });
  return {
    url: `http://localhost:${(server.address() as AddressInfo).port}/`,
    browser,
    close: () => browser.close().then(() => server.close()),
  };
}

/** Gives a function that lists the page's main-thread tasks of over 50 ms since it was last called. */
export async function watchLongTasks(page: Page): Promise<() => Promise<number[]>> {
  const list = await page.evaluateHandle(() => {
    const durations: number[] = [];
    new PerformanceObserver((found) => durations.push(...found.getEntries().map((entry) => entry.duration))).observe({
      type: "longtask",
    });
    return durations;
  });
  return () => list.evaluate((durations) => durations.splice(0));
}
