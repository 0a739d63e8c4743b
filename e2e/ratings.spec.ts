import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { run, serve } from "../test/support/cli.ts";
import { FIXTURE_STUDY, ROOT, scratch } from "../test/support/paths.ts";
import { expectAccessible, test } from "./support.ts";

const DICE = join(ROOT, "test/fixtures/random-ratings.csv");
const { dice } = JSON.parse(readFileSync(join(ROOT, "test/reference/ratings.json"), "utf8"));
const rho = (feature: string) => dice.creativity[feature].rho.toFixed(3).replace("-", "−");

test("ratings are set against any feature, whether the study has them or the page imports them", async ({ page }) => {
  // The copy's features are current, so the page need not compute them.
  const [plain, rated] = [join(scratch(), "plain"), join(scratch(), "rated")];
  await run(["import", FIXTURE_STUDY, "--out", plain]);
  cpSync(plain, rated, { recursive: true });
  cpSync(DICE, join(rated, "ratings.csv"));
  const app = await serve([plain, rated]);
  const figure = page.locator("#table-ratings");
  const firstRow = figure.locator("tbody tr").first();

  await page.goto(`${app.url}#/figures?study=rated&figure=table-ratings`);
  await expect(firstRow).toContainText(`n90_p__p10${rho("n90_p__p10")} [`);
  await figure.getByRole("combobox").selectOption("js__max");
  await expect(firstRow).toContainText(`js__max${rho("js__max")} [`);

  await page.goto(`${app.url}#/figures`);
  await expect(page.locator("#table-1")).toContainText("1.5");
  await expect(figure).toBeEmpty();
  await page.getByRole("button", { name: /^Study/ }).click();
  await page.locator("input[type=file]").first().setInputFiles(DICE);
  await expect(page.getByRole("dialog")).toContainText(/Added \d+ rows of ratings/);
  await page.reload();
  await expect(firstRow).toContainText(rho("n90_p__p10"));

  await page.getByRole("link", { name: "Rate", exact: true }).click();
  await page.getByRole("button", { name: "Raters" }).click();
  await expectAccessible(page);
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Remove" }).first().click();
  await page.getByRole("link", { name: "Figures", exact: true }).click();
  await expect(figure).toContainText("Panel flat");
  await expect(figure).not.toContainText("Panel dice");
  app.stop();
});
