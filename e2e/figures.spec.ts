import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import Papa from "papaparse";
import { fixed } from "../src/figures/format.ts";
import { BUNDLED_STUDY, siteStudies, studyIndex } from "../src/site/site-studies.ts";
import { isSweep } from "../src/study/listing.ts";
import { quantity } from "../src/util/format.ts";
import { run, serve } from "../test/support/cli.ts";
import { FIXTURE_STUDY } from "../test/support/paths.ts";
import { download, expectAccessible, inMenu, selected, sentence, serveForFile, test } from "./support.ts";

const report = async (study: string, ...flags: string[]) =>
  JSON.parse(await run(["analyze", study, "--json", ...flags]));
const row = (page: Page, feature: string) =>
  page.locator("#table-2 tbody tr", { has: page.getByText(feature, { exact: true }) });
const unfold = (page: Page, id: string) => page.locator(`#${id} h2 button[aria-expanded=false]`).click();

const app = serveForFile();

test("past the paper: the figures are the command's, and a mark leads to its trace in a sweep", async ({ page }) => {
  await page.goto(`${app.url}#/figures?figure=figure-cliff`);
  const bundled = siteStudies([]);
  const sweeps = JSON.parse(await studyIndex(bundled))
    .filter((listing) => isSweep(listing) && !listing.samplers)
    .map(({ name }) => bundled.get(name));
  for (const [name, id, folders] of [
    ["survival", "figure-survival", [BUNDLED_STUDY, ...sweeps]],
    ["cliff", "figure-cliff", sweeps],
    ["feedback", "figure-feedback", sweeps],
    ["precision", "table-precision", sweeps],
    ["pair", "figure-pair", [BUNDLED_STUDY]],
  ]) {
    const notes = (await run(["figure", name, ...folders])).trim().split("\n\n").at(-1).split("\n");
    // The study's description comes last, and the page has it under the scorecard.
    if (name === "pair") await expect(page.locator(".study-notes")).toContainText(notes.pop());
    for (const note of notes) await expect(page.locator(`#${id} .notes`)).toContainText(note);
  }
  await expect(page.locator("#figure-cliff")).toBeInViewport();
  // The map of samplers describes a study of its own.
  const elsewhere = page.locator(".study-notes, .slot:not(#figure-sampler-map)");
  await expect(elsewhere.getByText("model-labelled")).toHaveCount(1);
  await expectAccessible(page);

  await page
    .locator("#figure-cliff")
    .getByRole("button", { name: /1\.7B, temperature 1\.2:/ })
    .last()
    .click();
  await expect(page.getByRole("dialog")).toContainText("SmolLM2-1.7B sweep");
  await page.getByRole("dialog").getByRole("link").first().click();
  const shown = () =>
    page.locator("[data-temperature]").evaluateAll((all) => all.map((one) => one.dataset.temperature));
  await expect.poll(shown).toEqual(["0.2", "0.8", "1.2"]);
  await page.getByRole("slider", { name: "Recording in column 1" }).focus();
  for (let i = 0; i < 3; i++) await page.keyboard.press("ArrowRight");
  await expect.poll(shown).toEqual(["1", "0.8", "1.2"]);
  await page.reload();
  await expect.poll(shown).toEqual(["1", "0.8", "1.2"]);
  await expectAccessible(page);
});

test("the scorecard, the whole study and the paper's six items open from summaries, in under 1.5 MB, with the numbers that analyze prints", async ({
  page,
}) => {
  const sizes: Promise<[string, number]>[] = [];
  page.on("requestfinished", (request) =>
    sizes.push(request.sizes().then((size) => [request.url(), size.responseBodySize])),
  );
  await page.goto(`${app.url}#/figures`);
  for (const n of [1, 2, 4]) await expect(page.locator(`#figure-${n} svg`)).toBeVisible();
  await expect(page.locator("#figure-3 svg")).toBeAttached();
  await expect(page.locator("#whole-study canvas")).toHaveCount(3);
  await page.evaluate(() => document.fonts.ready);
  const fetched = await Promise.all(sizes);
  expect(
    fetched.filter(([url]) => /traces\/|features-|(?<!figures)\.worker|studies\/(?!main\/|index)/.test(url)),
  ).toEqual([]);
  const bytes = fetched.reduce((sum, [, size]) => sum + size, 0);
  console.log(`Figures transferred ${bytes} bytes`);
  expect(bytes).toBeLessThan(1.5e6);

  const { table1, correlations, scorecard } = await report(BUNDLED_STUDY);
  await expect(page.locator("#scorecard h2")).toHaveText(scorecard.summary);
  await expect(page.locator("#scorecard .found")).toHaveText(scorecard.claims.map(({ found }) => found));
  await expect(page.locator("#figure-4")).toContainText("control_hottest");
  await expect(page.locator("#table-1 tbody tr").nth(2)).toContainText(table1[2].appends.toLocaleString("en"));
  const { rho, rho_interval: interval } = correlations.llm.js__p10;
  await expect(row(page, "js__p10")).toContainText(`${fixed(rho)} [${fixed(interval[0])}, ${fixed(interval[1])}]`);
  await expect(row(page, "js__p10").locator(".reported")).toHaveText(["0.767", "0.66", "0.798"]);
  await expect(page.getByRole("link", { name: "Rate some yourself" })).toBeVisible();

  await page.getByRole("link", { name: "With a catch" }).click();
  await expect(page.locator("#check-ties svg")).toBeInViewport();
  const contents = page.getByRole("navigation", { name: "Contents" });
  await expect(contents.getByRole("link", { name: "Five checks" })).toHaveAttribute("aria-current", "true");
  await contents.getByRole("link", { name: "Does it hold up?" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toBeInViewport();
});

test("the whole study reads the text under the pointer or the keys, and opens that token", async ({ page }) => {
  await page.goto(`${app.url}#/figures?figure=whole-study`);
  const [hot, mark] = [page.locator("#whole-study canvas").last(), page.locator("#whole-study mark")];
  const where = page.locator("#whole-study .where b");
  await expect(hot).toHaveAccessibleName(/^T = 1.5: 500 texts, of which \d+ come apart/);
  const [red, , blue] = await hot.evaluate((canvas) => [
    ...canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data,
  ]);
  expect(red).toBeGreaterThan(blue);
  await hot.hover({ position: { x: 5, y: 100 } });
  await expect(where).toHaveText(/^T = 1.5, token [4-7]$/);
  const pointed = await mark.textContent();
  await hot.click({ position: { x: 5, y: 100 } });
  await expect(page.locator('[data-temperature="1.5"]').locator(selected(page))).toContainText(pointed.trim());

  await page.mouse.move(0, 0);
  await page.goBack();
  await expect(hot).toBeInViewport();
  await page.getByRole("application").focus();
  for (const key of ["PageDown", "ArrowDown", "Shift+ArrowRight"]) await page.keyboard.press(key);
  await expect(where).toHaveText("T = 0.8, token 11");
  await page.keyboard.press("Enter");
  await expect(page.locator('[data-temperature="0.8"]').locator(selected(page))).toHaveAttribute("data-position", "10");
});

test("the place is kept through a filter, the worker's death and Back, and a sort's link names its column", async ({
  page,
}) => {
  await page.goto(`${app.url}#/figures?figure=table-2&rows=all&sort=-3`);
  const [box, list] = [page.locator("#table-2 .table-box"), page.getByRole("dialog")];
  const findTop = async () => Math.round((await page.locator("#table-2").boundingBox()).y);
  await expect(box).toBeInViewport();
  await expect(box.locator("[aria-sort=descending]")).toHaveText("ρ [95% interval]");
  await box.locator("[aria-sort] button").click();
  await expect(page).toHaveURL(/sort=rho\.llm/);

  await page.locator(".figures").evaluate((element) => element.scrollBy(0, -90));
  const top = await findTop();
  await page.workers()[0].evaluate(() => void setTimeout(close));
  await page.getByLabel("Prompt family").focus();
  await page.getByLabel("Prompt family").selectOption("uses");
  await expect(page.locator(".study-notes")).toContainText("of family uses");
  await expect(page.locator("#table-2")).toHaveAttribute("aria-busy", "false");
  expect(Math.abs((await findTop()) - top)).toBeLessThan(3);

  await box.locator("tbody tr").nth(60).locator("td button").click();
  await list.getByRole("button", { name: "Show more" }).click();
  const link = list.getByRole("link").nth(70);
  await link.scrollIntoViewIfNeeded();
  const read = async () => [
    await findTop(),
    ...(await Promise.all([box, list].map((one) => one.evaluate((e) => e.scrollTop)))),
  ];
  const before = await read();
  await link.click();
  await selected(page).waitFor();
  await page.goBack();
  await expect.poll(read).toEqual(before);
});

test("a family, a scope and every feature, sorted and searched", async ({ page }) => {
  await page.goto(`${app.url}#/figures`);
  await page.getByLabel("Prompt family").selectOption("uses");
  await page.getByRole("radio", { name: "Whole vocabulary" }).check();
  await page.getByRole("radio", { name: /^All \d+ features/ }).check();
  const { llm } = (await report(BUNDLED_STUDY, "--family", "uses", "--scope", "full")).correlations;
  await expect(page.locator("#table-2 tbody tr")).toHaveCount(176);
  await expect(row(page, "tv__median")).toContainText(fixed(llm.tv__median.rho));
  await page.getByRole("button", { name: "ρ [95% interval]" }).click();
  await expect(page.locator("#table-2 tbody tr").first()).toContainText(
    fixed(Math.max(...Object.values(llm).map(({ rho }) => rho ?? -1))),
  );
  await page.getByRole("searchbox").fill("hellinger");
  await expect(page.locator("#table-2 tbody tr")).toHaveCount(7);
  await page.getByRole("button", { name: "hellinger__max" }).click();
  await page.reload();
  await expect(page.locator("#feature-by-prompt")).toContainText("(hellinger__max), prompt by prompt");
  await expect(page.locator("#feature-by-prompt svg")).toBeVisible();
});

test("a search goes on while every feature loads, and Print waits for the checks", async ({ page }) => {
  await page.addInitScript(() => {
    window.print = () => console.log(`printed ${document.querySelectorAll("[id^=check-] svg").length}`);
  });
  await page.route("**/features-head.parquet*", (route) => setTimeout(() => route.continue(), 500));
  await page.goto(`${app.url}#/figures`);
  await Promise.all([
    page.waitForEvent("console", { predicate: (message) => message.text() === "printed 5", timeout: 20_000 }),
    page.getByRole("button", { name: "Print" }).click(),
  ]);
  await page.getByRole("searchbox").pressSequentially("hellinger", { delay: 30 });
  await expect(page.getByRole("searchbox")).toHaveValue("hellinger");
  await expect(page.locator("#table-2 tbody tr")).toHaveCount(7);
});

test("a mark opens its prompts, worst first, and each of those its tokens, with the same numbers", async ({ page }) => {
  await page.goto(`${app.url}#/figures?k=100`);
  await page
    .locator("#figure-4")
    .getByRole("button", { name: /entropy_shift__p90/ })
    .click();
  const items = page.getByRole("dialog").getByRole("listitem");
  await expect(items).toHaveCount(50);
  const rhos = (await items.locator(".rho").allTextContents()).map((text) => Number(text.slice(2).replace("−", "-")));
  expect(rhos).toEqual(rhos.toSorted((a, b) => a - b));
  expect(rhos[0]).toBeLessThan(rhos[49]);

  const [cool, warm, hot] = await items.first().locator(".values td").allTextContents();
  const prompt = await items.first().getByRole("link").textContent();
  await items.first().getByRole("link").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(prompt);
  await expect(
    page.getByText(`entropy_shift__p90 is ${cool} at T = 0.3, ${warm} at T = 0.8, ${hot} at T = 1.5`),
  ).toBeVisible();
  await inMenu(page, "View", () => expect(page.getByRole("radio", { name: "Head: top 100" })).toBeChecked());
  await expect(page.locator('[data-temperature="1.5"]').locator(selected(page))).toBeInViewport();
  await expect(sentence(page)).toContainText("Within the head");
  await page.goBack();
  await expect(items).toHaveCount(50);
  await page.keyboard.press("Escape");
  await expect(page.locator("#figure-4")).toBeInViewport();
});

test("a cell of the map of samplers opens its three samples, and Back returns to the map", async ({ page }) => {
  await page.goto(`${app.url}#/figures?figure=figure-sampler-map`);
  const row = page.locator("#figure-sampler-map").getByRole("row", { name: /^min-p/ });
  await expect(page.locator("#figure-sampler-map")).toContainText("model-labelled");
  await row.getByRole("button").last().click();
  await expect(page.locator('[data-temperature="3"]')).toHaveCount(3);
  await expect(page).toHaveURL(/study=samplers.*min_p/);
  await page.goBack();
  await expect(row).toBeInViewport();
});

test("a link leads to a figure whose end is hidden under the filters", async ({ page }) => {
  await page.goto(`${app.url}#/figures?figure=table-2`);
  await expect(page.locator("#table-2 table")).toBeInViewport();
  await page.goto(`${app.url}#/figures?figure=figure-3`);
  await expect(page.locator("#figure-3 h2")).toBeInViewport();
});

test("a figure has a link, and exports with its provenance", async ({ page, context }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(`${app.url}#/figures?figure=check-leak`);
  await expect(page.locator("#check-leak svg")).toBeInViewport();
  await unfold(page, "figure-3");
  for (const id of ["figure-3", "table-2"]) {
    const save = async (format: string) => {
      const file = await download(page.locator(`#${id}`).getByRole("button", { name: `Save as ${format}` }));
      return readFileSync(file);
    };
    const svg = `${await save("SVG")}`;
    expect(svg).not.toMatch(/var\(|class=|light-dark/);
    const viewer = await context.newPage();
    await viewer.route("**/figure.svg", (route) => route.fulfill({ contentType: "image/svg+xml", body: svg }));
    await viewer.goto(`${app.url}figure.svg`);
    await expect(viewer.locator("svg")).toContainText("SmolLM2-1.7B-Instruct");
    await expect(viewer.locator("text").first()).toHaveCSS("fill", "rgb(29, 32, 39)");
    await expect(viewer.locator("svg")).toContainText("model-labelled");
    await viewer.close();
    expect((await save("PNG")).subarray(1, 4).toString()).toBe("PNG");
    const { data } = Papa.parse(`${await save("CSV")}`.trim(), { header: true });
    expect(new Set(data.map(({ source }) => source))).toEqual(new Set(["this study", "reported by the paper", ""]));
  }
});

test("a study with no rankings shows what it can, and a K that is not stored is computed in a worker", async ({
  page,
}) => {
  const small = await serve([FIXTURE_STUDY]);
  try {
    await page.goto(`${small.url}#/figures?figure=figure-3`);
    await expect(page.locator("#figure-1")).toContainText("no whole ballot");
    await expect(page.locator("#whole-study canvas")).toHaveCount(3);
    await Promise.all([page.waitForEvent("worker"), page.getByLabel("Head size").selectOption("10")]);
    const { traces } = await report(FIXTURE_STUDY, "--k", "10");
    const hot = traces.filter(({ temperature }) => temperature === 1.5).map(({ features }) => features.n95_q__p10);
    const expected = quantity(hot.reduce((a, b) => a + b) / hot.length);
    await expect(
      page.locator("#figure-3").getByRole("button", { name: `n95_q__p10, temperature 1.5: ${expected},` }),
    ).toBeVisible();

    await page.route("**/rankings.csv", (route) =>
      route.fulfill({ body: "prompt_id,panel,rater,temperature,rank\nx,a,b,0.3,1" }),
    );
    await page.reload();
    await expect(page.getByRole("alert")).toContainText('rankings.csv: line 2: the study has no prompt "x"');
    await expect(page.locator("#figure-3 svg")).toBeVisible();
  } finally {
    small.stop();
  }
});

test("a failed request neither blanks Figures nor passes for a fact, and can be tried again", async ({ page }) => {
  const refuse = (route) => route.fulfill({ status: 503 });
  await page.route(/figures\.worker|overview-full|traces\/|rankings\.csv|studies\/index\.json/, refuse);
  await page.goto(`${app.url}#/figures?figure=table-precision`);
  await expect(page.getByText("Could not load the figures")).toBeVisible();
  await expect(page.getByRole("heading", { level: 1 })).toBeVisible();

  await page.route(/figures\.worker/, (route) => route.continue());
  await page.getByRole("button", { name: "Try again" }).last().click();
  for (const id of ["scorecard", "figure-1", "table-2", "check-leak", "figure-cliff", "table-precision"])
    await expect(page.locator(`#${id}`)).toContainText(/cannot be drawn: .*HTTP 503/);
  await unfold(page, "figure-3");
  await expect(page.locator("#figure-3 svg")).toBeVisible();
  await expect(page.locator("article")).not.toContainText(/no tail|no whole ballot|needs a study|No study here/);

  await page.unrouteAll();
  await page.locator("#check-leak").getByRole("button", { name: "Try again" }).click();
  for (const id of ["check-leak", "figure-cliff"]) await unfold(page, id);
  for (const id of ["figure-1", "check-leak", "figure-cliff"]) await expect(page.locator(`#${id} svg`)).toBeVisible();
});

test("a sweep that fails is named and left out, and the others are drawn", async ({ page }) => {
  await page.route(/sweep-360m\//, (route) => route.fulfill({ status: 503 }));
  await page.goto(`${app.url}#/figures?figure=figure-cliff`);
  const cliff = page.locator("#figure-cliff");
  await expect(cliff.locator(".notes")).toContainText(/360M.* is left out.*135M: the cliff is/);
  await expect(cliff.getByRole("alert")).toContainText("HTTP 503");
  await page.unrouteAll();
  await cliff.getByRole("button", { name: "Try again" }).click();
  await expect(cliff).toContainText("360M: the cliff is");
  await expect(cliff).not.toContainText("left out");
});

test("while a download hangs, each figure is named, and no number of an earlier filter shows", async ({ page }) => {
  const held = [];
  await page.route(/overview-(head|full)/, (route) => held.push(route));
  const release = async () => {
    await expect.poll(() => held.length).toBe(1);
    await held.pop().continue();
  };
  await page.goto(`${app.url}#/figures`);
  await expect(page.locator("#figure-3")).toContainText("Figure 3: features by temperature. Loading…");
  await release();
  await unfold(page, "figure-3");
  const numbers = [
    page.locator("#figure-3 svg"),
    page.locator("#table-1 table"),
    page.locator("#scorecard h2"),
    page.locator("#figure-3 h2"),
  ];
  for (const shown of numbers) await expect(shown).toBeVisible();
  await page.getByRole("radio", { name: "Whole vocabulary" }).check();
  for (const shown of numbers) await expect(shown).toBeHidden();
  await page.emulateMedia({ media: "print" });
  for (const shown of numbers) await expect(shown).toBeHidden();
  // Laid out for paper, every figure is near, and asks for what it needs.
  await page.unrouteAll();
  await Promise.allSettled(held.map((route) => route.continue()));
  for (const shown of numbers) await expect(shown).toBeVisible();
});

test("is accessible, and fits a phone", async ({ page }) => {
  await page.goto(`${app.url}#/figures?figure=check-k`);
  await expect(page.locator("#check-k svg")).toBeVisible();
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 390, height: 844 });
  await expect
    .poll(() =>
      page.evaluate(() =>
        [document.documentElement, document.querySelector(".figures")].map((box) => box.scrollWidth - box.clientWidth),
      ),
    )
    .toEqual([0, 0]);
  // The controls are the table's last rows, and must not hide in a box that scrolls.
  expect(await page.locator("#table-2 .table-box").evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0);
  await expectAccessible(page);
});
