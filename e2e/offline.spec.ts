import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { startServer } from "../src/server/server.ts";
import { builtApp } from "../src/site/app-build.ts";
import { listStudyFiles, parseManifest } from "../src/study/manifest.ts";
import { FIXTURE_STUDY, scratch } from "../test/support/paths.ts";
import { button, generate, more, status, tinyModel } from "./live-support.ts";
import { expectAccessible, test } from "./support.ts";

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
  await more(page, "Offline");
  await button(page, "Prepare for offline").click();
  await expect(page.getByText("Ready. The model ran a token")).toBeVisible();

  stop();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  await page.reload();
  await generate(page, "Hello", 10);
  await expect(status(page)).toContainText(/Finished.*[2-4] threads/);
  await more(page, "Offline ✓");
  await button(page, "Prepare for offline").click();
  await expect(page.getByText("Ready. The model ran a token")).toBeVisible();
  await page.keyboard.press("Escape");
  await more(page, "Model");
  await button(page, /^Clear /).click();
  await button(page, "Back").click();
  await expect(button(page, "Offline")).toBeAttached();
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Explore" }).click();
  await button(page, "Next prompt").click();
  await expect(page.locator(".chart-leak .boundary")).toBeAttached();
  await page.getByRole("link", { name: "Figures" }).click();
  await expect(page.locator("#table-1")).toContainText("1.5");
  await page.getByRole("link", { name: "The idea" }).click();
  await expect(page.locator(".dial .chart-leak .boundary")).toBeAttached();
  await expect(page.getByRole("alert")).toHaveCount(0);

  const index = join(site, "index.html");
  writeFileSync(index, readFileSync(index, "utf8").replace("<html", '<html data-release="next"'));
  writeFileSync(join(site, "release.json"), "[]");
  server = await startServer(site, new Map([["main", FIXTURE_STUDY]]), port);
  await page.getByRole("link", { name: "Live", exact: true }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-release", "next");
  await more(page, "Offline");
  await expect(page.getByText("the chosen model is not")).toBeVisible();
  await page.keyboard.press("Escape");
  await generate(page, "Hello", 10);
  await expect(status(page)).toContainText("Finished");
  await more(page, "Offline");
  await expect(page.getByText("is of an earlier release")).toBeVisible();
  stop();
});

test("the tick follows the open study, and a second study joins the one that release 0.1 stored", async ({ page }) => {
  const { card } = await tinyModel();
  const studies = new Map(["main", "second"].map((name) => [name, FIXTURE_STUDY]));
  const server = await startServer(await builtApp(), studies, 0);
  const live = `http://localhost:${server.address().port}/#/live?model=${card.folder}&device=wasm`;
  const stored = page.getByRole("list", { name: "Stored for offline use" }).getByRole("listitem");
  async function remove(item: string) {
    for (const name of [/^Delete/, /^Really delete/])
      await stored.filter({ hasText: item }).getByRole("button", { name }).click();
  }

  // That release's copy is one cache, named by its time, with no record of what it holds.
  const manifest = parseManifest(JSON.parse(readFileSync(join(FIXTURE_STUDY, "study.json"), "utf8")));
  const files = listStudyFiles(manifest).map(({ path, hash }) => `studies/main/${path}${hash ? `?${hash}` : ""}`);
  await page.goto(live);
  await page.evaluate(async (files) => {
    const cache = await caches.open("thermoscope-offline / 1790000000000");
    await cache.addAll(["./", "models/index.json", "studies/index.json", "studies/second/study.json", ...files]);
    await cache.put("release.json", new Response('["assets/index-old.js"]'));
  }, files);
  await page.goto(`${live}&study=second`);
  await page.reload();
  await more(page, "Offline");
  await expect(stored).toHaveText([/Study “main”/]);
  await expect(page.getByText("The open study and the chosen model are not stored")).toBeVisible();
  await button(page, "Prepare for offline").click();
  await button(page, "Back").click();
  await button(page, "Offline ✓").click();
  await expect(stored).toHaveText([/Study “main”/, /Study “second”/, /Model/]);
  await expectAccessible(page);

  server.close().closeAllConnections();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  await page.reload();
  await page.context().setOffline(true);
  await more(page, "Offline ✓");
  await remove("second");
  await expect(page.getByText("the open study is not")).toBeVisible();
  await button(page, "Back").click();
  await button(page, "Offline").click();
  await stored.first().getByRole("button").first().click();
  await button(page, "Next prompt").click();
  await expect(page.locator(".reader:not([aria-busy=true]) .chart-leak .boundary")).toBeAttached();
  await page.getByRole("link", { name: "Live", exact: true }).click();
  await more(page, "Offline ✓");
  await remove("Model");
  await expect(page.getByText("the chosen model is not")).toBeVisible();
  await expect(stored).toHaveText([/Study “main”/]);
  // The front page is told with that study, and outlasts it.
  await remove("main");
  await expect(stored).toHaveCount(0);
  await page.getByRole("link", { name: "The idea" }).click();
  await page.reload();
  await expect(page.locator(".dial .chart-leak .boundary")).toBeAttached();
  await page.getByRole("link", { name: "Live", exact: true }).click();
  await more(page, "Offline");
  await button(page, "Remove the copy").dblclick();
  await button(page, "Really delete the app and every stored study").click();
  await expect(button(page, /Remove the copy|Really delete the app/)).toHaveCount(0);
  expect(await page.evaluate(() => caches.keys())).not.toContainEqual(expect.stringContaining("offline"));
});
