import { expect } from "@playwright/test";
import { findUnsupported, listDeclarations, readUnderline, UNDERLINE } from "./styles-support.ts";
import { selected, serveForFile, test } from "./support.ts";

const app = serveForFile();

test("outside draws are underlined, and the browser knows every style that the app needs", async ({ page }) => {
  await page.goto(`${app.url}#/explore`);
  await selected(page).waitFor();
  expect(await page.evaluate(readUnderline)).toEqual(UNDERLINE);
  expect(await page.evaluate(findUnsupported, listDeclarations())).toEqual([]);
});
