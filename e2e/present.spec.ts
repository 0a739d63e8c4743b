import { expect } from "@playwright/test";
import { serve } from "../test/support/cli.ts";
import { scratch } from "../test/support/paths.ts";
import { button, status } from "./live-support.ts";
import { expectAccessible, test, tokens } from "./support.ts";

let app: Awaited<ReturnType<typeof serve>>;
test.beforeAll(async () => {
  process.env.THERMOSCOPE_CACHE = scratch();
  app = await serve();
});
test.afterAll(() => app.stop());
test.use({ viewport: { width: 1280, height: 720 } });

test("a clicker drives a labelled recording with no model, and both scopes agree with Explore", async ({ page }) => {
  await page.goto(`${app.url}#/live`);
  await button(page, "Present").click();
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
  test(`${colorScheme}: every stop of the tour answers its slider, and the new views pass axe`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.goto(app.url);
    await page.getByRole("link", { name: "Tour" }).click();
    for (let step = 1; step <= 7; step++) {
      const picture = page.locator(".picture");
      const before = await picture.textContent();
      await page.getByRole("slider", { name: "Temperature" }).fill("0.3");
      await expect(picture).not.toHaveText(before);
      await expectAccessible(page);
      if (step < 7) await button(page, "Next").click();
    }
    await page.goto(`${app.url}#/tour?step=4&t=1.5`);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("The leak");
    const leak = await page.locator(".words .leak").textContent();
    await page.getByRole("link", { name: "Skip the tour" }).click();
    await expect(page.locator(".sentence .leak")).toHaveText(leak);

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
