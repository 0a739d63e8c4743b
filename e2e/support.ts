import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";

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

export const inspector = (page: Page) => page.getByRole("region", { name: "Token inspector" });
export const sentence = (page: Page) => inspector(page).locator(".sentence");
export const tokens = (page: Page, temperature: number) =>
  page.locator(`[data-temperature="${temperature}"] [data-position]`);
export const selected = (page: Page) => page.locator("[data-position][aria-current]");

export async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}
