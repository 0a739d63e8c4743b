import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { serve } from "../test/support/cli.ts";
import { scratch } from "../test/support/paths.ts";

/** A test that fails on any uncaught error in its page, and on any request to another host. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.context().on("request", (request) => {
      if (!/^(blob:)?http:\/\/localhost:/.test(request.url())) faults.push(`requested ${request.url()}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** A server for the tests of one file, whose model cache starts empty. Its `url` is set by the time that they run. */
export function serveForFile(start = () => serve()) {
  const app = { url: "", stop() {} };
  test.beforeAll(async () => {
    process.env.THERMOSCOPE_CACHE = scratch();
    Object.assign(app, await start());
  });
  test.afterAll(() => app.stop());
  return app;
}

export const inspector = (page: Page) => page.getByRole("region", { name: "Token inspector" });
export const sentence = (page: Page) => inspector(page).locator(".sentence");
export const tokens = (page: Page, temperature: number) =>
  page.locator(`[data-temperature="${temperature}"] [data-position]`);
export const selected = (page: Page) => page.locator("[data-position][aria-current]");

/** Clicks a control, and gives the path of the file that it saves. */
export async function download(control: Locator): Promise<string> {
  const [file] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
  return file.path();
}

/** Uses the controls of a menu, and closes it. */
export async function inMenu(page: Page, name: string, use: () => Promise<unknown>) {
  await page.getByRole("button", { name, exact: true }).click();
  await use();
  await page.keyboard.press("Escape");
}
export const chooseView = (page: Page, name: string | RegExp) =>
  inMenu(page, "View", () => page.getByRole("radio", { name }).check());

/** The number of lines of the chosen token's text that show whole. */
export const countLines = (page: Page) =>
  page.locator(".text:has([aria-current])").evaluate((text) => {
    const bottom = Math.min(...[text, document.documentElement].map((box) => box.getBoundingClientRect().bottom));
    const { lineHeight, paddingTop } = getComputedStyle(text);
    const height = bottom - text.getBoundingClientRect().top - Number.parseFloat(paddingTop);
    return Math.floor(height / Number.parseFloat(lineHeight));
  });

export async function expectAccessible(page: Page) {
  // The legacy mode judges in the page itself. The other describes every element that passed, and opens a page to judge them.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  const { violations } = await axe.analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}
