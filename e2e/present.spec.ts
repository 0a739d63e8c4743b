import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { greatest } from "d3-array";
import { button, generate, more, status, tinyModel } from "./live-support.ts";
import { expectAccessible, serveForFile, test, tokens } from "./support.ts";

const app = serveForFile();
test.use({ viewport: { width: 1280, height: 720 } });

test("a clicker drives a labelled recording with no model, and both scopes agree with Explore", async ({ page }) => {
  await page.goto(`${app.url}#/live`);
  await more(page, "Present");
  await expect.poll(() => page.evaluate(() => Boolean(document.fullscreenElement))).toBe(true);
  await page.getByLabel("Search recordings").fill("scene-001");
  await button(page, /grinds coffee/).click();
  await expect(page.locator(".label")).toContainText("Recording");
  for (const key of ["PageDown", "PageDown", "PageDown", "PageUp", "ArrowRight", "PageDown"])
    await page.keyboard.press(key);
  await expect(tokens(page, 1.5)).toHaveCount(5);
  const [whole, head] = await page.locator(".numbers b").allTextContents();
  expect(
    await tokens(page, 1.5)
      .first()
      .evaluate((token) => Number.parseFloat(getComputedStyle(token).fontSize)),
  ).toBeGreaterThan(25);
  await page.keyboard.press("ArrowUp");
  await expect(page.locator(".numbers")).toContainText("at T = 0.8");
  await page.keyboard.press("?");
  await expect(page.getByText("One token back")).toBeVisible();
  await page.keyboard.press("Escape");
  await page.keyboard.press("b");
  await expect(tokens(page, 1.5).nth(7)).toBeAttached();
  expect(page.workers()).toEqual([]);
  await page.keyboard.press("a");
  await expect(tokens(page, 1.5).last()).toHaveAttribute("data-event", "comes apart");
  await expect(page.locator(".big-lane[aria-current] .apart")).toHaveText(
    `came apart at ${await tokens(page, 1.5).count()}`,
  );
  await page.keyboard.press("q");
  await expect(status(page)).toContainText("Recording");

  for (const [scope, leak] of [
    ["full", whole],
    ["head", head],
  ]) {
    await page.goto(`${app.url}#/explore?prompt=scene-001&trace=scene-001@1.5&position=4&scope=${scope}`);
    await expect(page.locator(".sentence .leak")).toHaveText(leak);
  }
});

for (const reducedMotion of ["no-preference", "reduce"] as const) {
  test(`with motion set to ${reducedMotion}, the leak ${reducedMotion === "reduce" ? "jumps" : "glides"}`, async ({
    page,
  }) => {
    await page.emulateMedia({ reducedMotion });
    await page.goto(`${app.url}#/present`);
    await button(page, /grinds coffee/).click();
    await page.locator(".chart-leak .boundary").evaluate((line) => {
      self.shapes = 0;
      new MutationObserver(() => self.shapes++).observe(line, { attributes: true });
    });
    await page.keyboard.press("PageDown");
    await page.waitForTimeout(600);
    expect((await page.evaluate(() => self.shapes)) > 1).toBe(reducedMotion !== "reduce");
  });
}

test("a clicker does not cancel a recording that is still on its way", async ({ page }) => {
  await page.goto(`${app.url}#/present`);
  await button(page, /grinds coffee/).click();
  await tokens(page, 1.5).first().waitFor();
  await button(page, "Prompts").click();
  let release: () => void;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  await page.route("**/traces/**", (route) => held.then(() => route.continue()));
  await button(page, /ice cube tray/).click();
  await page.keyboard.press("PageDown");
  release();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("ice cube tray");
});

test("a phone is offered recordings first", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(`${app.url}#/live`);
  await expect(page.locator(".invitation h2")).toHaveText(["Play a recording", "Run a prompt live"]);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`${colorScheme}: Live and Present pass axe`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    for (const route of ["live", "present"]) {
      await page.goto(`${app.url}#/${route}`);
      await page.reload();
      await button(page, /grinds coffee/).waitFor();
      await expectAccessible(page);
      await button(page, /grinds coffee/).click();
      await tokens(page, 1.5).first().waitFor();
      await expectAccessible(page);
    }
  });
}

const hint = (page) => page.locator(".clicker");
const marked = (page) => page.locator("button[aria-current]");
const title = (page) => page.getByRole("heading", { level: 1 });

async function markUpTo(page, label) {
  for (let presses = 0; !label.test(await marked(page).textContent()); presses++) {
    expect(presses).toBeLessThan(15);
    await page.keyboard.press("PageUp");
  }
}

/** Holds Page Down, which stops at the last token, and then presses it once more. */
async function goThrough(page) {
  await expect(async () => {
    for (let i = 0; i < 20; i++) await page.keyboard.down("PageDown");
    await expect(hint(page)).toContainText("on to the next prompt", { timeout: 300 });
  }).toPass({ intervals: [0], timeout: 20_000 });
  await page.keyboard.up("PageDown");
  await page.keyboard.press("PageDown");
}

test("a whole talk takes only Page Down and Page Up, also after a fault", async ({ page }) => {
  const { card } = await tinyModel();
  await page.goto(`${app.url}#/live?model=${card.folder}&device=wasm`);
  await generate(page, "My own", 10);
  await expect(status(page)).toContainText("Finished");
  await more(page, "Present");
  await expect(tokens(page, 0.3)).toHaveCount(1);
  await page.keyboard.press("PageUp");
  await markUpTo(page, /brick/);
  await page.keyboard.press("PageDown");
  await expect(title(page)).toContainText("brick");
  await goThrough(page);
  await expect(marked(page)).toContainText("lighthouse");

  await page.keyboard.press("PageDown");
  await expect(title(page)).toContainText("lighthouse");
  await page.context().route("**/models/**", (route) => route.abort());
  await page.workers()[0].evaluate(() => void setTimeout(() => self.close()));
  await expect.poll(() => page.workers()).toEqual([]);
  await page.keyboard.press("PageDown");
  await expect(hint(page)).toContainText("choose how to go on");
  await page.keyboard.press("PageDown");
  await expect(marked(page)).toContainText("grinds coffee");
  await markUpTo(page, /Try again/);
  await page.keyboard.press("PageDown");
  await expect(hint(page)).toContainText("choose how to go on");
  await page.keyboard.press("PageDown");
  await expect(marked(page)).toContainText("grinds coffee");

  await markUpTo(page, /More recordings/);
  await page.keyboard.press("PageDown");
  await expect(marked(page)).toContainText("4–6 of 500");
  await page.keyboard.press("PageUp");
  const sixth = await marked(page).textContent();
  await page.keyboard.press("PageDown");
  await expect(title(page)).toHaveText(sixth);
  await expect(page.locator(".label")).toContainText("Recording");
  await page.keyboard.press("PageUp");
  await expect(marked(page)).toHaveText(sixth);

  await markUpTo(page, /^My own.*seed 7/);
  await page.keyboard.press("PageDown");
  await expect(tokens(page, 0.3)).toHaveCount(1);
  await goThrough(page);
  await expect(hint(page)).toContainText("choose what is framed");
});

/** The parts of the stage that leave the screen, or are too small for what they hold. */
const listCutOff = (page) =>
  page.locator(".present, h1, .big-lanes, .big-lane, .big-lane header, .numbers, .clicker").evaluateAll((parts) =>
    parts
      .filter((part) => {
        const { left, right, bottom } = part.getBoundingClientRect();
        const overflow = Math.max(part.scrollWidth - part.clientWidth, part.scrollHeight - part.clientHeight);
        return left < 0 || right > innerWidth + 1 || bottom > innerHeight + 1 || overflow > 4;
      })
      .map((part) => part.className || part.tagName),
  );

test("at 1920 × 1080 nothing is cut off: no prompt, no lane of a sweep, and none of twelve with a cut", async ({
  page,
}) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  for (const study of ["sweep-135m", "sweep-360m", "sweep-1-7b"]) {
    await page.goto(`${app.url}#/present?study=${study}`);
    await page.reload();
    await page.locator(".invitation section", { hasText: "Play a recording" }).getByRole("button").first().click();
    await page.locator(".big-lane").nth(6).waitFor();
    expect.soft(await listCutOff(page)).toEqual([]);
  }

  const { card } = await tinyModel();
  const { prompts } = JSON.parse(readFileSync("public/studies/main/study.json", "utf8"));
  const texts = prompts.map(({ text }) => text);
  await page.goto(`${app.url}#/live?model=${card.folder}&device=wasm&lanes=0.3:top_p=0.9,0.8:top_p=0.9,1.5:top_p=0.9`);
  await generate(
    page,
    greatest(texts, (text) => text.length),
    10,
  );
  for (let lanes = 4; lanes <= 12; lanes++) {
    await expect(status(page)).toContainText("Finished");
    await tokens(page, 0.3).first().click();
    await button(page, "Branch").click();
    await button(page, "Draw again").click();
    await expect(page.locator("[data-temperature]")).toHaveCount(lanes);
    if (![4, 6, 12].includes(lanes)) continue;
    await expect(status(page)).toContainText("Finished");
    await page.evaluate(() => location.assign(location.hash.replace("live", "present")));
    await expect(page.locator(".big-lane")).toHaveCount(lanes);
    expect.soft(await listCutOff(page)).toEqual([]);
    if (lanes === 12) break;
    await page.keyboard.press("q");
    await button(page, "Play").click();
  }
  await expect(page.locator(".numbers")).toContainText("with top-p 0.9");
  await expect(page.locator(".present")).not.toContainText(/the top \d00/);

  // Each prompt is tried at full size, which is the largest that any is set in.
  const cutOff = await title(page).evaluate((heading, all) => {
    heading.style.setProperty("--scale", "1");
    return all.filter((text) => {
      heading.textContent = text;
      return heading.scrollHeight > heading.clientHeight + 2 || heading.scrollWidth > heading.clientWidth;
    });
  }, texts);
  expect([texts.length, cutOff]).toEqual([500, []]);
});
