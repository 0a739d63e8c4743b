// The social preview and the README's animation, made from the real front page.
import { statSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import sharp from "sharp";
import { startApp } from "../bench/browser.ts";
import { ROOT } from "../src/site/app-build.ts";

const PREVIEW = { path: join(ROOT, "src/app/front/preview.png"), width: 1200, height: 630 };
const ANIMATION = { path: join(ROOT, "docs/slider.gif"), width: 1040, height: 760, mostBytes: 1_500_000 };
/** The temperatures that the animation stops at, long enough to read a line. */
const STOPS = [0.2, 0.8, 1.1, 1.3, 1.5, 1.8];
const HOLD_MS = 1400;
const FRAME_MS = 50;
const FRAMES_IN_MOVE = 5;

async function showFront(page: Page, { width, height }: { width: number; height: number }): Promise<void> {
  await page.setViewportSize({ width, height });
  await page.addStyleTag({
    content: ".masthead, .onward, .sections { display: none !important } .opening { height: 100vh }",
  });
  await page.waitForSelector(".chart-leak .boundary", { state: "attached" });
  await page.waitForLoadState("networkidle");
}

async function makePreview(page: Page): Promise<void> {
  await showFront(page, PREVIEW);
  await page.addStyleTag({
    content: ".opening h1 { margin-bottom: 14px; font-size: 53px !important } .opening header p { display: none }",
  });
  const picture = await page.screenshot({ animations: "disabled" });
  await sharp(picture).png({ palette: true }).toFile(PREVIEW.path);
}

/** The page's clock is moved by hand, so that the frames do not depend on the machine's speed. */
async function makeAnimation(page: Page): Promise<void> {
  await page.clock.install();
  await page.reload();
  await showFront(page, ANIMATION);
  await page.clock.pauseAt(Date.now() + 60_000);
  const [track, card] = await Promise.all([".track", ".dial"].map((part) => page.locator(part).boundingBox()));
  if (!track || !card) throw new Error("the front page has no slider");
  const clip = { x: card.x - 12, y: card.y - 12, width: card.width + 24, height: card.height + 24 };
  const [coldest, hottest] = [STOPS[0], STOPS[STOPS.length - 1]];
  const dragTo = (t: number) => page.mouse.move(track.x + (track.width * (t - coldest)) / (hottest - coldest), track.y);

  const frames: Buffer[] = [];
  const delay: number[] = [];
  async function shoot(ms: number): Promise<void> {
    await page.clock.runFor(ms);
    frames.push(await page.screenshot({ clip, animations: "disabled" }));
    delay.push(ms);
  }
  await dragTo(coldest);
  await page.mouse.down();
  for (const [i, stop] of STOPS.entries()) {
    for (let frame = 1; i > 0 && frame <= FRAMES_IN_MOVE; frame++) {
      await dragTo(STOPS[i - 1] + ((stop - STOPS[i - 1]) * frame) / FRAMES_IN_MOVE);
      await shoot(FRAME_MS);
    }
    await shoot(HOLD_MS);
  }
  await sharp(frames, { join: { animated: true } })
    .gif({ delay, dither: 0, effort: 4 })
    .toFile(ANIMATION.path);
  const { size } = statSync(ANIMATION.path);
  if (size > ANIMATION.mostBytes) throw new Error(`${ANIMATION.path} takes ${size} bytes; use fewer frames`);
}

export async function makeFrontPictures(): Promise<void> {
  const app = await startApp();
  try {
    await makePreview(await app.open(""));
    await makeAnimation(await app.open(""));
  } finally {
    await app.close();
  }
}
