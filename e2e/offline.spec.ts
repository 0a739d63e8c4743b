import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { startServer } from "../src/server/server.ts";
import { builtApp } from "../src/site/app-build.ts";
import { FIXTURE_STUDY, scratch } from "../test/support/paths.ts";
import { button, generate, status, tinyModel } from "./live-support.ts";
import { test } from "./support.ts";

test.beforeAll(() => {
  process.env.THERMOSCOPE_CACHE = scratch();
});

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
