import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { run, serve } from "../test/support/cli.ts";
import { scratch } from "../test/support/paths.ts";
import { sampledLine, toJsonl } from "../test/support/sampled-lines.ts";
import { expectAccessible, serveForFile, test } from "./support.ts";

const SAMPLERS = [
  undefined,
  { min_p: 0.1 },
  { top_k: 3 },
  { top_k: 50 },
  { top_p: 0.9 },
  { top_k: 40, top_p: 0.95, min_p: 0.05, order: "before" },
];
const folder = scratch();
const study = join(folder, "study");

const app = serveForFile(async () => {
  const lines = ["a", "b"].flatMap((id) =>
    SAMPLERS.flatMap((cuts) =>
      [0.7, 1, 1.5, 2, 3].flatMap((t) =>
        [0, 1, 2].map((sample) => sampledLine(id, t, { cuts, sample, appends: cuts ? 0 : sample })),
      ),
    ),
  );
  writeFileSync(join(folder, "in.jsonl"), toJsonl(lines));
  await run(["import", join(folder, "in.jsonl"), "--out", study]);
  return serve([study]);
});

test("of thirty conditions, Figures compares the picked ones and Explore reaches any sample, both by link", async ({
  page,
}) => {
  await page.goto(`${app.url}#/figures`);
  const rows = page.locator("#table-1 tbody tr");
  await expect(rows).toHaveCount(31);
  await expect(page.locator("#whole-study canvas")).toHaveCount(30);
  await expect(page.getByText("In Table 1, but not compared: 150 traces under 25 other conditions.")).toBeVisible();
  await page.getByRole("button", { name: "5 of 30 conditions" }).click();
  await page.getByRole("checkbox", { name: "T = 1.5, min-p 0.1 after T", exact: true }).check();
  for (const t of [0.7, 1, 2, 3]) await page.getByRole("checkbox", { name: `T = ${t}`, exact: true }).uncheck();
  await expect(rows).toHaveCount(3);
  await expectAccessible(page);
  await page.reload();
  await expect(rows).toContainText(["25.00%", "0.00%", "12.50%"]);
  await expect(page.locator("#figure-3")).toContainText("b is min-p 0.1 after T");
  expect(await run(["analyze", study, "--conditions", "1.5", "1.5,min_p=0.1"])).toMatch(/total .* 12\.50%/);

  await rows.nth(1).getByRole("button").click();
  await page.getByRole("dialog").getByRole("link", { name: "a", exact: true }).click();
  const shown = () =>
    page.locator("[data-temperature]").evaluateAll((all) => all.map((one) => one.ariaLabel.slice("Trace ".length)));
  await expect.poll(shown).toEqual(["a@1.5", "a@1.5,min_p=0.1", "a@1"]);
  await page.getByRole("combobox", { name: "Recording in column 3" }).selectOption({ label: "T = 3, top-k 50" });
  await page.getByRole("combobox", { name: "Sample in column 2" }).selectOption({ label: "Sample 3" });
  await page.getByRole("button", { name: "Next prompt" }).click();
  await page.reload();
  await expect.poll(shown).toEqual(["b@1.5", "b@1.5,min_p=0.1-3", "b@3,top_k=50"]);
  await expectAccessible(page);
  await page.getByRole("radio", { name: "Samples" }).check();
  await page.reload();
  await expect.poll(shown).toEqual(["b@3,top_k=50", "b@3,top_k=50-2", "b@3,top_k=50-3"]);
  await page.setViewportSize({ width: 390, height: 760 });
  await page.getByRole("button", { name: "View" }).click();
  await page.getByRole("radio", { name: "Samplers" }).check();
  await expect.poll(shown).toEqual(expect.arrayContaining(["b@3", "b@3,top_k=50"]));
});
