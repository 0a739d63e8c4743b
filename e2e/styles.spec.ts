import { expect } from "@playwright/test";
import { serve } from "../test/support/cli.ts";
import { findUnsupported, listDeclarations, readUnderline, UNDERLINE } from "./styles-support.ts";
import { selected, test } from "./support.ts";

let app: Awaited<ReturnType<typeof serve>>;
test.beforeAll(async () => {
  app = await serve();
});
test.afterAll(() => app.stop());

test("outside draws are underlined, and the browser knows every style that the app needs", async ({ page }) => {
  await page.goto(`${app.url}#/explore`);
  await selected(page).waitFor();
  expect(await page.evaluate(readUnderline)).toEqual(UNDERLINE);
  expect(await page.evaluate(findUnsupported, listDeclarations())).toEqual([]);
});
