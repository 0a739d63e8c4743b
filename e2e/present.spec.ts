import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { startServer } from "../src/server/server.ts";
import { builtApp } from "../src/site/app-build.ts";
import { serve } from "../test/support/cli.ts";
import { FIXTURE_STUDY, scratch } from "../test/support/paths.ts";
import { button, generate, status, tinyModel } from "./live-support.ts";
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

test("after Prepare for offline a reload works with the server gone, and a new release still arrives", async ({
  page,
}) => {
  const { card } = await tinyModel();
  const site = scratch();
  cpSync(await builtApp(), site, { recursive: true });
  let server = await startServer(site, new Map([["main", FIXTURE_STUDY]]), 0);
  const { port } = server.address();
  const stop = () => server.close().closeAllConnections();
  await page.goto(`http://localhost:${port}/#/live?model=${card.folder}&device=wasm`);
  await button(page, "Offline").click();
  await button(page, "Prepare for offline").click();
  await expect(page.getByText("Ready. The model ran a token")).toBeVisible();

  stop();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  await page.reload();
  await generate(page, "Hello", 10);
  await expect(status(page)).toContainText(/Finished.*[2-4] threads/);
  await button(page, "Offline ✓").click();
  await button(page, "Prepare for offline").click();
  await expect(page.getByText("Ready. The model ran a token")).toBeVisible();
  await page.keyboard.press("Escape");
  await button(page, "Model").click();
  await button(page, /^Clear /).click();
  await expect(button(page, "Offline")).toBeAttached();
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Explore" }).click();
  await button(page, "Next prompt").click();
  await expect(page.locator(".chart-leak .boundary")).toBeAttached();
  await page.getByRole("link", { name: "Figures" }).click();
  await expect(page.locator("#table-1")).toContainText("1.5");
  await expect(page.getByRole("alert")).toHaveCount(0);

  const index = join(site, "index.html");
  writeFileSync(index, readFileSync(index, "utf8").replace("<html", '<html data-release="next"'));
  writeFileSync(join(site, "release.json"), "[]");
  server = await startServer(site, new Map([["main", FIXTURE_STUDY]]), port);
  await page.getByRole("link", { name: "Live", exact: true }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-release", "next");
  await button(page, "Offline").click();
  await expect(page.getByText("the chosen model is not")).toBeVisible();
  await page.keyboard.press("Escape");
  await generate(page, "Hello", 10);
  await expect(status(page)).toContainText("Finished");
  await button(page, "Offline").click();
  await expect(page.getByText("is of an earlier release")).toBeVisible();
  stop();
});
