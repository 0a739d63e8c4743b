import type { AddressInfo } from "node:net";
import { chromium, type Page } from "@playwright/test";
import { startServer } from "../src/server/server.ts";
import { builtApp } from "../src/site/app-build.ts";
import { siteStudies } from "../src/site/site-studies.ts";
import { CHROMIUM_FLAGS, findChromium } from "../test/support/chromium.ts";

/** The production build, or another `site`, on a free port, and a browser to open it in. */
export async function startApp(studies: string[] = [], site?: string) {
  const server = await startServer(site ?? (await builtApp()), siteStudies(studies), 0);
  const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_FLAGS });
  return {
    /** With an empty cache. */
    async open(hash: string): Promise<Page> {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      page.setDefaultTimeout(600_000);
      // tsx wraps named functions in this, also those that are sent to the page.
      await page.addInitScript("globalThis.__name = (value) => value");
      await page.goto(`http://localhost:${(server.address() as AddressInfo).port}/${hash}`);
      return page;
    },
    close: () => browser.close().then(() => server.close()),
  };
}
export type App = Awaited<ReturnType<typeof startApp>>;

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
