import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { parseLines, run, serve } from "../test/support/cli.ts";
import { FIXTURE_STUDY, ROOT, scratch } from "../test/support/paths.ts";
import { download, serveForFile, test, tokens } from "./support.ts";

/**
 * All that version 0.1.0 stored in a browser after Ada ranked the fixture study's first two prompts, and their traces
 * were imported with rankings by Grace. Never remake it: later releases must open it as it is.
 */
const STORED = JSON.parse(readFileSync(join(ROOT, "test/fixtures/browser-stores-v1.json"), "utf8"));
const traces = parseLines(await run(["export", FIXTURE_STUDY])).slice(0, 6);

const app = serveForFile(() => serve([FIXTURE_STUDY]));

test.beforeEach(async ({ page }) => {
  // A file of the same site, so that the stores are filled before the app has ever run.
  await page.goto(`${app.url}release.json`);
  await page.evaluate(async (stored) => {
    Object.assign(localStorage, stored.localStorage);
    for (const { name, version, store, entries } of stored.databases) {
      const opening = indexedDB.open(name, version);
      opening.onupgradeneeded = () => {
        const created = opening.result.createObjectStore(store);
        for (const { key, value, base64 } of entries) {
          created.put(value ?? Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)), key);
        }
      };
      await new Promise((resolve) => opening.addEventListener("success", resolve));
      opening.result.close();
    }
  }, STORED);
});

test("the ballots that version 0.1.0 stored are all there, under their rater's name", async ({ page }) => {
  await page.goto(`${app.url}#/rate`);
  await expect(page.getByText("2 of 6 ranked")).toBeVisible();
  await expect(page.getByLabel("Your name")).toHaveValue("Ada");
  const csv = readFileSync(await download(page.getByRole("button", { name: "Export" })), "utf8");
  const { rows } = JSON.parse(STORED.localStorage["thermoscope-ballots"]).state;
  expect(rows).toHaveLength(6);
  for (const { prompt_id, temperature, rank, response } of rows) {
    expect(csv).toMatch(new RegExp(`^${prompt_id},human,Ada,${temperature},${rank},.*${response}`, "m"));
  }
});

test("a study that version 0.1.0 imported opens whole, with its rankings", async ({ page }) => {
  await page.goto(`${app.url}#/explore`);
  await page.getByRole("button", { name: /^Study/ }).click();
  const zip = await download(page.getByRole("button", { name: /^Download traces\.jsonl/ }));
  const out = join(scratch(), "study");
  await run(["import", zip, "--out", out]);
  expect(parseLines(await run(["export", out]))).toEqual(traces);

  await page.getByRole("button", { name: /^traces\.jsonl/ }).click();
  await expect(page.locator(".counter").first()).toContainText("of 2");
  await expect(tokens(page, 1.5)).toHaveCount(traces[2].steps.length);
  expect((await tokens(page, 1.5).allTextContents()).join("")).toBe(traces[2].text);
  await page.getByRole("link", { name: "Figures" }).click();
  for (const mark of ["Grace, temperature 0.3: 1.00, from 2 prompts", "Ada, temperature 0.3: 2.00, from 2 prompts"]) {
    await expect(page.locator("#figure-1").getByRole("button", { name: mark })).toBeVisible();
  }
});
