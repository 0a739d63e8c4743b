import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { RUBRIC } from "../src/judge/rubric.ts";
import { parseLines, run, serve } from "../test/support/cli.ts";
import { FIXTURE_STUDY, scratch, scratchFile } from "../test/support/paths.ts";
import { samplerTraces } from "../test/support/sampler-study.ts";
import { download, expectAccessible, serveForFile, test } from "./support.ts";

const traces = parseLines(await run(["export", FIXTURE_STUDY]));
const RANK = { 0.3: 2, 0.8: 1, 1.5: 3 };

const app = serveForFile(() => serve([FIXTURE_STUDY]));

/** The ranks that put the shown responses in a known order of temperature, which the page does not tell. */
async function ranksFor(page: Page, prompt: number): Promise<number[]> {
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(traces[3 * prompt].prompt);
  const texts = await page.locator(".response > p").allTextContents();
  return texts.map((text) => RANK[traces.find((trace) => trace.text === text).temperature]);
}

async function rank(page: Page, prompt: number) {
  await page.keyboard.type((await ranksFor(page, prompt)).join(""));
  await page.keyboard.press("Enter");
}

test("ballots cast by keyboard can be undone, survive a reload, and change the figures at once", async ({ page }) => {
  await page.goto(`${app.url}#/rate`);
  await expect(page.getByText(RUBRIC[2])).toBeVisible();
  await ranksFor(page, 0);
  expect(await page.locator("main").innerHTML()).not.toMatch(/temperature|@0\.|@1\./);
  await expectAccessible(page);
  await page.keyboard.type("111");
  await page.getByRole("radio").first().press("Space");
  await page.keyboard.press("Enter");
  await expect(page.getByText("1 of 6 ranked")).toBeVisible();
  await page.keyboard.press("u");
  await expect(page.getByRole("radio", { checked: true })).toHaveCount(3);
  await rank(page, 0);
  await rank(page, 1);
  await expect(page.getByText("2 of 6 ranked")).toBeVisible();
  await page.keyboard.type("uU");
  for (const prompt of [0, 1]) {
    await ranksFor(page, prompt);
    await page.keyboard.press("Enter");
  }
  await page.getByLabel("Your name").fill("Ada");
  await page.keyboard.press("Enter");
  await page.reload();
  await expect(page.getByText("2 of 6 ranked")).toBeVisible();
  await rank(page, 2);

  await page.getByRole("link", { name: "See them in Figures" }).click();
  for (const [temperature, mean] of Object.entries(RANK)) {
    await expect(
      page
        .locator("#figure-1")
        .getByRole("button", { name: `Ada, temperature ${temperature}: ${mean}.00, from 3 prompts` }),
    ).toBeVisible();
  }
  await expect(page.locator("#table-2 tbody tr", { hasText: "control_temperature" })).toContainText("30.500");
});

test("ballots go out and come in as CSV, and a bad file changes nothing", async ({ page, browser }) => {
  await page.goto(`${app.url}#/rate`);
  await rank(page, 0);
  const file = await download(page.getByRole("button", { name: "Export" }));
  const csv = readFileSync(file, "utf8");
  expect(csv).toMatch(
    /^prompt_id,panel,rater,temperature,rank,response\nstory-001,human,rater-\w+,0.3,2,[0-9a-f]{12}\n/,
  );

  const other = await browser.newPage({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
  await other.goto(`${app.url}#/rate`);
  for (const [i, value] of (await ranksFor(other, 0)).entries()) {
    await other
      .getByRole("radiogroup")
      .nth(i)
      .getByRole("radio", { name: `${value}` })
      .tap();
  }
  await other.getByRole("button", { name: "Submit" }).tap();
  const load = (text: string) =>
    other.locator("input[type=file]").setInputFiles({ name: "r.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
  await load(csv.replace("1.5,3", "1.5,last"));
  await expect(other.getByRole("alert")).toContainText('r.csv: line 4: the rank "last" is not a number');
  await load(csv);
  await expect(other.getByRole("alert")).toContainText("Added 3 rows");
  const rater = csv.split(",")[7];
  await other.getByLabel("Your name").fill(rater.toUpperCase());
  await other.keyboard.press("Enter");
  await expect(other.getByRole("button", { name: `go on as ${rater}` })).toBeVisible();
  await other.getByRole("link", { name: "Figures", exact: true }).tap();
  await expect(
    other.locator("#figure-2").getByRole("button", { name: /rater-\w+ with rater-\w+: 1.000/ }),
  ).toBeVisible();
  await other.close();

  await page.getByLabel("Your name").fill("Bea");
  await page.keyboard.press("Enter");
  const loadOwn = (text: string) =>
    page.locator("input[type=file]").setInputFiles({ name: "r.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
  await loadOwn(csv);
  await expect(page.getByRole("alert")).toContainText("Added 0 rows");
  await loadOwn(csv.replaceAll(rater, "Bea").replace("1.5,3", "1.5,1"));
  await page.getByRole("button", { name: "Replace the earlier ranks" }).click();
  await expect(page.getByRole("alert")).toContainText("Added 0 rows from r.csv, and corrected 1.");

  await page.route("**/rankings.csv", (route) => route.fulfill({ body: csv.replace(/\w{12}\n$/, "stale") }));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("Set aside: 1 row of rankings.csv, line 4");
});

test("two tabs keep each other's ballots, and a browser that cannot store them says so", async ({ page, context }) => {
  await page.goto(`${app.url}#/rate`);
  await rank(page, 0);
  const second = await context.newPage();
  await second.goto(`${app.url}#/rate`);
  await rank(second, 1);
  await expect(page.getByText("2 of 6 ranked")).toBeVisible();
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new Error("quota exceeded");
    };
  });
  await rank(page, 2);
  await expect(page.getByRole("alert")).toContainText("Export them before you leave");
  await expect(page.getByText("3 of 6 ranked")).toBeVisible();
});

test("a study of many conditions is ranked four at a time at most, and other conditions get ballots of their own", async ({
  page,
}) => {
  const study = join(scratch(), "study");
  const records = ["a", "b"].flatMap(samplerTraces);
  await run(["import", scratchFile(JSON.stringify(records)), "--out", study]);
  const site = await serve([study]);
  const texts = page.locator(".response > p");
  const box = (name: RegExp) => page.getByRole("checkbox", { name });
  await page.goto(`${site.url}#/rate`);
  await expect(texts).toHaveCount(4);
  await page.keyboard.type("1234\n");
  await expect(page.getByText("1 of 4 ranked")).toBeVisible();

  await page.getByRole("button", { name: "4 of 6 conditions" }).click();
  await expect(box(/^a.*min-p/)).toBeDisabled();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Only these" }).nth(1).click();
  await expect(page.getByText("There is nothing to rank")).toBeVisible();
  await box(/^b, T = 1$/).check();
  await page.keyboard.press("Escape");
  await expect(page.getByText("0 of 4 ranked")).toBeVisible();
  await expect(texts).toHaveCount(2);
  const ranks = (await texts.allTextContents()).map((text) => (text.startsWith("min-p") ? 1 : 2));
  await page.keyboard.type(`${ranks.join("")}\n`);
  await page.getByRole("link", { name: "See them in Figures" }).click();
  await expect(
    page.locator("#figure-1").getByRole("button", { name: /^rater-.* 1a: 1.00, from 1 prompt/ }),
  ).toBeVisible();
  site.stop();
});
