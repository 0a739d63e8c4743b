import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { scratch } from "../test/support/paths.ts";
import { button } from "./live-support.ts";
import { download, expectAccessible, sentence, serveForFile, test } from "./support.ts";

const app = serveForFile();

async function save(page: Page, picture: string, format: string): Promise<Buffer> {
  await page.getByRole("radio", { name: picture }).check();
  const file = await download(button(page, `Save as ${format}`));
  return readFileSync(file);
}

const sumTransfers = () => performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0);

/** What an XML parser finds in a file. */
const parseSvg = (page: Page, file: Buffer) =>
  page.evaluate((text) => {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml");
    return {
      words: [...svg.querySelectorAll("text")].map((line) => line.textContent).join(" "),
      tags: [...new Set([...svg.querySelectorAll("*")].map(({ tagName }) => tagName))],
    };
  }, `${file}`);

test("a token is shared as a link, as slides, and as a frame that works in another site with no storage", async ({
  page,
  context,
  browser,
}) => {
  await page.goto(`${app.url}#/explore?prompt=scene-002&trace=scene-002@1.5&position=90&t=2`);
  const said = await sentence(page).textContent();
  const leak = await sentence(page).locator(".leak").textContent();
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Share").click();
  await button(page, "Copy link").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(page.url());
  await expect(page.getByRole("note")).toContainText("only on this computer");

  const slide = await save(page, "Leak", "SVG");
  const { words } = await parseSvg(page, slide);
  for (const fact of [`${leak} of draws would leak at T = 2`, "SmolLM2-1.7B", "sampled at T = 1.5", "token 91 of"])
    expect(words).toContain(fact);
  expect(words).toContain(`Prompt: ${await page.getByRole("heading", { level: 1 }).textContent()}`);
  expect(`${slide}`).not.toMatch(/var\(|class=|oklab/);
  const png = await save(page, "Text", "PNG");
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1920, 1080]);
  await expectAccessible(page);

  const code = await page.getByLabel("Embed code").inputValue();
  await button(page, "Share").press("ArrowRight");
  await expect(page.getByAltText("The slide")).toHaveAttribute("src", /token%2092%20of/);
  const article = `<!doctype html><html lang="en"><title>An article</title><body style="margin: 0"><p style="height: 900px"></p>${code}`;
  const site = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(article));
  await once(site.listen(0, "127.0.0.1"), "listening");
  const host = await browser.newPage({ viewport: { width: 800, height: 600 } });
  try {
    await host.addInitScript(() => {
      for (const name of ["localStorage", "sessionStorage", "indexedDB", "caches"]) {
        Object.defineProperty(window, name, {
          get() {
            throw new DOMException("Access is denied", "SecurityError");
          },
        });
      }
    });
    const names = host.waitForResponse(/tokens\.parquet/);
    await host.goto(`http://127.0.0.1:${site.address().port}`);
    const frame = host.frameLocator("iframe");
    await expect(frame.locator(".sentence")).toHaveText(said);
    await (await names).finished();
    expect(await host.evaluate(() => scrollY)).toBe(0);
    expect(await frame.locator("body").evaluate(sumTransfers)).toBeLessThan(500e3);

    const entries = await host.evaluate(() => history.length);
    for (const width of [800, 360]) {
      await host.setViewportSize({ width, height: 600 });
      await host.locator("iframe").scrollIntoViewIfNeeded();
      for (const part of ["[aria-current]", ".chart-leak svg", "[type=range]", "footer"])
        await expect(frame.locator(part)).toBeInViewport({ ratio: 0.99 });
    }
    await frame.getByRole("slider", { name: "Temperature" }).fill("0.5");
    await expect(frame.locator(".sentence")).toContainText("At T = 0.5");
    expect(await host.evaluate(() => history.length)).toBe(entries);
  } finally {
    await host.close();
    site.close();
  }

  await page.goto(`${app.url}#/embed`);
  await sentence(page).waitFor();
  await expect(page.locator("[data-temperature]")).toHaveCount(1);
  await expectAccessible(page);
  await page.goto(`${app.url}#/embed?trace=gone`);
  await expect(page.getByRole("alert")).toContainText('no trace "gone"');
});

test("an embed of one of a prompt's ninety traces fetches it alone, or all where the site has no excerpts", async ({
  page,
}) => {
  const names = page.waitForResponse(/(tokens|names-\w+)\.parquet/);
  await page.goto(`${app.url}#/embed?study=samplers&prompt=story-002&trace=story-002@1.5,min_p=0.1-2&position=40`);
  const said = await sentence(page).textContent();
  await (await names).finished();
  expect(await page.evaluate(sumTransfers)).toBeLessThan(500e3);
  await page.route(/excerpts/, (route) => route.fulfill({ status: 404 }));
  await page.reload();
  await expect(sentence(page)).toHaveText(said);
});

test("markup and control characters stay text in a slide, and an imported study's link is called private", async ({
  page,
}) => {
  const markup = "</text><script>alert(1)</script>";
  const steps = [markup, "\u0001", " שלום", " \u{1F98A}"].map((token, id) => ({
    id,
    token,
    ids: [id, 9],
    logits: [0, -1],
    tokens: [token, "]]>&"],
  }));
  const file = join(scratch(), "odd.jsonl");
  writeFileSync(file, JSON.stringify({ prompt_id: "p", prompt: `\u0008${markup}`, temperature: 1, steps }));
  await page.goto(`${app.url}#/explore`);
  await button(page, /^Study/).click();
  await page.locator("[type=file][multiple]").setInputFiles(file);
  await button(page, "Close").click();
  await page.locator('[data-temperature="1"] [data-position="0"]').click();
  await button(page, "Share").click();
  await expect(page.getByRole("complementary", { name: "Share" })).toContainText("its links open nowhere else");
  for (const picture of ["Leak", "Candidates", "Cumulative", "Text"]) {
    const { words, tags } = await parseSvg(page, await save(page, picture, "SVG"));
    expect(words).toContain(`Prompt: \uFFFD${markup}`);
    expect(tags.filter((tag) => /script|parsererror/.test(tag))).toEqual([]);
    if (picture === "Text") expect(words).toContain(`${markup}‹U+0001› שלום \u{1F98A}`);
  }
});
