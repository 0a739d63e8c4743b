import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { startServer } from "../src/server/server.ts";
import { builtApp } from "../src/site/app-build.ts";
import { BUNDLED_STUDY, siteStudies } from "../src/site/site-studies.ts";
import { openingPrompt } from "../src/study/manifest.ts";
import { folderStore, openStudyFolder } from "../src/study/stores/node/folder.ts";
import { plainPercent } from "../src/util/format.ts";
import { imported } from "../test/support/imports.ts";
import { exactLeakage } from "../test/support/numbers.ts";
import { scratch } from "../test/support/paths.ts";
import { expectAccessible, selected, test } from "./support.ts";

const sweep = await openStudyFolder(join(BUNDLED_STUDY, "../sweep-1-7b"));
const traces = await sweep.traces(openingPrompt(sweep.manifest));
const dial = (page: Page) => page.getByRole("slider", { name: "Temperature" });

const servers = [];
async function host(...folders: string[]) {
  servers.push(await startServer(await builtApp(), siteStudies(folders), 0));
  return `http://localhost:${servers.at(-1).address().port}/`;
}
test.afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

test("on a phone, one slider moves a recorded text and its leak, in under 500 KB and with no jargon", async ({
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 760 });
  await page.goto(await host());
  await expect(page.locator(".chart-leak .boundary")).toBeAttached();
  for (const part of [page.locator("h1"), dial(page), page.locator(".passage"), page.locator(".chart-leak")])
    await expect(part).toBeInViewport({ ratio: 1 });

  const { head, tail } = traces[0].steps[0];
  const depths = [...head, ...[...tail.depths].flatMap((depth, i) => new Array(tail.counts[i]).fill(depth))];
  const logits = depths.map((depth) => -depth / 64);
  await page.locator(".tally").getByRole("button").click();
  await expect(page.locator(".passage .apart + [aria-current]")).toBeInViewport({ ratio: 0.9 });
  await dial(page).press("Home");
  for (const { text, temperature } of traces) {
    await expect(page.locator(".passage")).toHaveText(text);
    if (temperature >= 1.4)
      await expect(page.locator(".chart-leak")).toContainText(
        `long shots ${plainPercent(exactLeakage(logits, temperature, 0.9))}`,
      );
    await page.keyboard.press("ArrowRight");
  }
  const rail = await dial(page).boundingBox();
  await page.mouse.move(rail.x + rail.width - 10, rail.y + rail.height / 2);
  await page.mouse.down();
  await page.mouse.move(rail.x + rail.width / 2, rail.y + rail.height / 2, { steps: 6 });
  await page.mouse.up();
  await expect(page).toHaveURL(/#\/idea\?t=1$/);
  await page.locator(".passage").press("ArrowRight");
  await expect(page.locator(".chosen")).toContainText("it picked a, its");
  expect(await page.locator(".opening").innerText()).not.toMatch(/\b([pq]|logits?|tokens?)\b/i);
  const bytes = await page.evaluate(() =>
    performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0),
  );
  expect(bytes).toBeLessThan(500e3);

  // Explore's header also names the study.
  for (const route of ["The idea", "Explore"]) {
    await page.getByRole("link", { name: route, exact: true }).click();
    await page.locator(".chart-leak").waitFor();
    for (const width of [320, 419, 420, 640, 760, 900, 1920]) {
      await page.setViewportSize({ width, height: 760 });
      expect(await page.locator(".masthead").evaluate((header) => header.scrollWidth)).toBe(width);
      await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    }
  }
});

test("a link to the tour opens its section, every section answers its slider, and Back returns there", async ({
  page,
}) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto(`${await host()}#/tour?step=4`);
  await expect(page.getByRole("heading", { name: "Heat leaks chance" })).toBeInViewport();
  for (let step = 1; step <= 6; step++) {
    const section = page.locator(`#step-${step}`);
    await section.scrollIntoViewIfNeeded();
    const before = await section.locator(".finding").textContent();
    await section.getByRole("slider").press("Home");
    await expect(section.locator(".finding")).not.toHaveText(before);
  }
  await expect(dial(page)).toHaveCount(1);
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await expectAccessible(page);
  }
  await page.locator("#step-2").getByRole("link").click();
  await expect(selected(page)).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("heading", { name: "Temperature divides" })).toBeInViewport();
});

test("a site of one supplied text with no tail opens on that text, and says nothing of the bundled studies", async ({
  page,
}) => {
  const step = { id: 1, token: "Snow", ids: [0, 1], logits: [-0.5, -1.5], tokens: ["Rain", "Snow"] };
  const trace = { prompt_id: "sky", prompt: "What fell?", model: "my-model", origin: "supplied", temperature: 1 };
  const study = await imported({ "own.jsonl": { ...trace, steps: [step] } });
  const folder = scratch();
  for await (const [path, bytes] of study.files()) await folderStore(folder).write(path, bytes);
  await page.goto(await host(folder));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("A study of my-model");
  await expect(page.locator(".passage")).toHaveText("Snow");
  await expect(page.locator(".chosen")).toContainText("it was given Snow, its 2nd choice");
  await page.getByRole("button", { name: "How it works" }).click();
  await expect(page.locator(".front h2")).toHaveCount(4);
  await expect(page.locator("main")).not.toContainText(/SmolLM2|paper (claims|hold up)|NaN|undefined/);
  await expect(page.getByRole("alert")).toHaveCount(0);
});
