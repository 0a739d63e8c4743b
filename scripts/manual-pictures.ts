// The pictures in docs/pictures, each made by following its page's steps in the real app.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import sharp from "sharp";
import { type App, startApp } from "../bench/browser.ts";
import { run } from "../test/support/cli.ts";
import { findBlocks, listCommands, readPage, splitWords } from "../test/support/manual.ts";
import { ROOT, scratch } from "../test/support/paths.ts";

/** The ids of the figures that the manual shows, in the page's order. */
const FIGURES = ["scorecard", "figure-4", "check-ties", "check-leak", "figure-tradeoff", "figure-models"];
/** A picture of controls would invite a click. */
const FIGURE_STYLE = ".slot :is(.notes, details) { display: none !important }";
const FIGURE_MARGIN = 16;

async function withApp(studies: string[], use: (app: App) => Promise<void>): Promise<void> {
  const app = await startApp(studies);
  await use(app).finally(app.close);
}

async function openAt(app: App, hash: string, width: number, height: number): Promise<Page> {
  const page = await app.open(hash);
  page.setDefaultTimeout(30_000);
  await page.setViewportSize({ width, height });
  await page.emulateMedia({ reducedMotion: "reduce" });
  return page;
}

/** Saves a part of the page, with a margin in the colour of its corner. */
async function save(name: string, part: Locator, margin = 0): Promise<void> {
  await part.page().mouse.move(0, 0);
  await part.page().evaluate(() => document.fonts.ready);
  const picture = await part.screenshot({ animations: "disabled" });
  const [r, g, b] = await sharp(picture).raw().toBuffer();
  await sharp(picture)
    .extend({ top: margin, right: margin, bottom: margin, left: margin, background: { r, g, b } })
    .png({ palette: true, dither: 0 })
    .toFile(join(ROOT, "docs/pictures", `${name}.png`));
}

export const makeTalkPictures = () =>
  withApp([], async (app) => {
    const page = await openAt(app, "#/present", 1280, 500);
    const recording = page.getByRole("button", { name: "grinds coffee" });
    await recording.waitFor();
    await save("talk-list", page.locator(".present"));
    await page.setViewportSize({ width: 1280, height: 720 });
    await recording.click();
    await page.locator(".big-lane").first().waitFor();
    await page.keyboard.press("a");
    for (let token = 0; token < 12; token++) await page.keyboard.press("PageDown");
    await page.waitForLoadState("networkidle");
    await save("talk-stage", page.locator(".present"));
  });

export const makeFigurePictures = () =>
  withApp([], async (app) => {
    const page = await openAt(app, "#/figures", 1280, 1600);
    await page.addStyleTag({ content: FIGURE_STYLE });
    for (const id of FIGURES) {
      await page.evaluate((figure) => location.assign(`#/figures?figure=${figure}`), id);
      await page.locator(`#${id}[aria-busy=false] :is(svg, table)`).first().waitFor();
      await save(id, page.locator(`#${id} > *`), FIGURE_MARGIN);
    }
  });

/** Runs the walk-through's capture on the real model, in a scratch folder. */
export async function makeStudyPictures(): Promise<void> {
  const manual = readPage("docs/run-a-study.md");
  const folder = scratch();
  writeFileSync(join(folder, "my-prompts.txt"), findBlocks(manual, "text")[0]);
  const [, , ...capture] = splitWords(listCommands(manual)[0]);
  await run(capture, {}, folder);

  await withApp([join(folder, "my-study")], async (app) => {
    const explore = await openAt(app, "#/explore", 1200, 760);
    await explore.locator(".chart-leak .boundary").waitFor({ state: "attached" });
    await explore.waitForLoadState("networkidle");
    await save("study-explore", explore.locator("main"));
    const rate = await openAt(app, "#/rate", 1200, 760);
    await rate.locator(".response").first().waitFor();
    await save("study-rate", rate.locator("main"));
  });
}
