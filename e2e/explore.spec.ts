import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { findApart } from "../src/metrics/apart.ts";
import { BUNDLED_STUDY } from "../src/site/site-studies.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { listCandidates } from "../src/trace/candidates.ts";
import { percent } from "../src/util/format.ts";
import { run, serve } from "../test/support/cli.ts";
import { exactLeakage } from "../test/support/numbers.ts";
import { scratch } from "../test/support/paths.ts";
import {
  chooseView,
  countLines,
  expectAccessible,
  inMenu,
  inspector,
  selected,
  sentence,
  serveForFile,
  test,
  tokens,
} from "./support.ts";

const study = await openStudyFolder(BUNDLED_STUDY);
const { prompts, opening_prompt } = study.manifest;
const opening = prompts.find(({ id }) => id === opening_prompt);
const traces = await study.traces(prompts[1]);
const linkTo = (query: string) => `${app.url}#/explore?prompt=${prompts[1].id}&${query}`;

const app = serveForFile();

/** How far the frame lies from the chosen token, at its worst edge. */
const measureFrameOffset = (page) =>
  selected(page).evaluate((token) => {
    const [ink, frame] = [token.children[0], token.closest(".text").querySelector(".frames > i")];
    const [a, b] = [ink.getClientRects()[0], frame.getBoundingClientRect()];
    return Math.max(...["left", "right", "top", "bottom"].map((edge) => Math.abs(a[edge] - b[edge])));
  });

test("opens on a real prompt with a draw from outside the plausible set, and fetches no model code", async ({
  page,
}) => {
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.goto(`${app.url}#/explore`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(opening.text);
  await expect(selected(page)).toHaveClass(/stray/);
  await expect(selected(page)).toBeInViewport();
  for (const width of [1100, 1440]) {
    await page.setViewportSize({ width, height: 900 });
    await expect.poll(() => measureFrameOffset(page)).toBeLessThan(0.5);
  }
  await expect(inspector(page).getByRole("img")).toHaveCount(2);
  for (const trace of await study.traces(opening)) {
    await expect(tokens(page, trace.temperature)).toHaveCount(trace.steps.length);
    expect((await tokens(page, trace.temperature).allTextContents()).join("")).toBe(trace.text);
  }
  await expect(page.locator(".chart-candidates")).toContainText("␣the");
  await page.waitForLoadState("networkidle");
  const bytes = await page.evaluate(() =>
    performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0),
  );
  expect(bytes).toBeLessThan(500e3);
  expect(requested.filter((url) => /worker|wasm|models/.test(url))).toEqual([]);
  await chooseView(page, "All pictures");
  await expect(inspector(page).getByRole("img")).toHaveCount(3);
});

test("the slider, α and the scope give the leakage of the recorded logits", async ({ page }) => {
  const step = traces[2].steps[3];
  const head = listCandidates(step, new Map()).map(({ depth }) => -depth / 64);
  const tail = [...step.tail.depths].flatMap((depth, i) => new Array(step.tail.counts[i]).fill(depth));
  const full = [...step.head, ...tail].map((depth) => -depth / 64);
  const leak = sentence(page).locator(".leak");

  await page.goto(linkTo(""));
  await tokens(page, 1.5).nth(3).click();
  await expect(leak).toHaveText(percent(exactLeakage(full, 1.5, 0.9)));
  const picture = await inspector(page).locator(".chart-leak .boundary").getAttribute("d");
  await page.getByRole("slider", { name: "Temperature" }).fill("2.5");
  await expect(leak).toHaveText(percent(exactLeakage(full, 2.5, 0.9)));
  await expect(inspector(page).locator(".chart-leak .boundary")).not.toHaveAttribute("d", picture);
  await expect(inspector(page)).toContainText("the context stays as recorded");
  await chooseView(page, "95%");
  await expect(leak).toHaveText(percent(exactLeakage(full, 2.5, 0.95)));
  await chooseView(page, /^Head/);
  await expect(leak).toHaveText(percent(exactLeakage(head, 2.5, 0.95)));
  await expect(sentence(page)).toContainText("Within the head");
  await chooseView(page, "All metrics");
  await expect(page.locator("[data-metric]")).toHaveCount(24);
  await expect(page.locator("[data-metric=leakage95] .value")).toHaveText(percent(exactLeakage(head, 2.5, 0.95)));
});

test("A goes to where a text comes apart, and What if tries a cut there, which the address keeps", async ({ page }) => {
  const position = findApart(traces[2]);
  await page.goto(linkTo(""));
  await expect(page.getByRole("button", { name: /^comes apart/ })).toHaveText([`comes apart at ${position + 1}`]);
  await page.keyboard.press("a");
  await expect(tokens(page, 1.5).nth(position)).toHaveAttribute("aria-current", "true");
  await expect(selected(page)).toHaveAttribute("data-event", "comes apart");

  await inspector(page).getByRole("combobox", { name: "Cut" }).selectOption("min_p=0.1");
  await page.reload();
  const kept = traces[2].steps[position].head.filter((depth) => Math.exp(-depth / 64 / 1.5) >= 0.1).length;
  await expect(page.locator(".chart-leak")).toContainText(`min-p 0.1 after T keeps ${kept} token`);
  await expect(sentence(page)).toContainText(/with min-p 0\.1 after T, .* would .*with no cut, it drew/);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(sentence(page)).not.toContainText("would");

  await page.goto(linkTo("scope=head&k=100"));
  await inMenu(page, "View", () => expect(page.getByRole("radio", { name: "Head: top 100" })).toBeChecked());
  await expect(page.getByRole("button", { name: /^comes apart/ })).toHaveText([`comes apart at ${position + 1}`]);
});

test("pointing at the leak reads out the band there, on either bar", async ({ page }) => {
  await page.goto(`${app.url}#/explore`);
  const picture = page.locator(".chart-leak .target");
  const { width, height } = await picture.boundingBox();
  for (const [y, label] of [
    [5, /^␣the: /],
    [height - 5, /^ranks /],
  ]) {
    await picture.hover({ position: { x: 0.6 * width, y } });
    await expect(page.locator(".chart-leak .readout")).toHaveText(label);
  }
});

test("keys and buttons walk the tokens, and N goes from one marked draw to the next", async ({ page }) => {
  await page.goto(linkTo(`trace=${traces[1].id}&position=4`));
  const at = async (temperature: number, position: number | string) =>
    expect(page.locator(`[data-temperature="${temperature}"] [data-position="${position}"]`)).toHaveAttribute(
      "aria-current",
    );
  await at(0.8, 4);
  await page.keyboard.press("ArrowRight");
  await at(0.8, 5);
  await page.getByRole("button", { name: "Previous token" }).click();
  await page.keyboard.press("ArrowDown");
  await at(1.5, 4);
  await page.keyboard.press("End");
  await expect(tokens(page, 1.5).last()).toBeInViewport();
  await page.keyboard.press("Home");
  const marked = await page
    .locator('[data-temperature="1.5"] .stray')
    .evaluateAll((all) => all.map((t) => t.dataset.position));
  for (const position of marked.filter((position) => position !== "0").slice(0, 3)) {
    await page.keyboard.press("n");
    await at(1.5, position);
  }
});

test("the URL restores the view, and Back undoes one gesture at a time", async ({ page, context }) => {
  await page.goto(linkTo(""));
  await tokens(page, 0.8).nth(2).click();
  const before = await sentence(page).textContent();
  for (const t of ["1", "1.2", "2"]) await page.getByRole("slider").fill(t);
  const atTwo = await sentence(page).textContent();
  await page.getByRole("slider").click({ position: { x: 30, y: 10 } });
  await inMenu(page, "View", () => page.getByLabel("Shade by").selectOption({ label: "Entropy of p" }));

  const other = await context.newPage();
  await other.goto(page.url());
  await expect(sentence(other)).toHaveText(await sentence(page).textContent());
  await expect(other.locator(".legend")).toContainText("Entropy of p");
  await page.goBack();
  await expect(page.locator(".legend")).toContainText("Leakage");
  await page.goBack();
  await expect(sentence(page)).toHaveText(atTwo);
  await page.goBack();
  await expect(sentence(page)).toHaveText(before);
});

test("prompts can be searched, filtered and stepped through", async ({ page }) => {
  const title = page.getByRole("heading", { level: 1 });
  const uses = prompts.filter((prompt) => prompt.family === "uses");
  await page.goto(`${app.url}#/explore`);
  await page.getByRole("searchbox").click();
  await page.getByLabel("Prompt family").selectOption("uses");
  await expect(page.locator(".prompt-search button:not([tabindex='-1'])")).toHaveCount(1);
  await expect(title).toHaveText(uses[0].text);
  await page.getByRole("button", { name: "Next prompt" }).click();
  await expect(title).toHaveText(uses[1].text);
  await page.getByRole("searchbox").fill("no such words");
  await expect(page.getByText("No prompt matches.")).toBeVisible();
  await page.getByRole("searchbox").fill(uses[4].text.toUpperCase());
  await page.keyboard.press("Enter");
  await expect(title).toHaveText(uses[4].text);
  await expect(title).toBeFocused();
  await expect(page.locator("[data-temperature]").first()).toHaveAccessibleName(`Trace ${uses[4].id}@0.3`);
  await page.keyboard.press("?");
  await expect(page.getByRole("complementary", { name: "Guide" })).toBeFocused();
  await expect(page.getByRole("complementary", { name: "Guide" })).toContainText("The plausible set is");
});

test("a stale link or a damaged file gives a message and a way on", async ({ page }) => {
  const recover = async (message: string, button: string) => {
    await expect(page.getByRole("alert")).toContainText(message);
    await page.unrouteAll();
    await page.getByRole("button", { name: button }).click();
    await expect(page.getByRole("alert")).toHaveCount(0);
    await expect(sentence(page)).toBeVisible();
  };
  await page.goto(`${app.url}#/explore?prompt=gone`);
  await recover('no prompt "gone"', "Open another prompt");
  await page.goto(linkTo(`trace=${traces[0].id}&position=9999`));
  await recover("names a token that these traces do not have", "Dismiss");

  for (const [files, answer, message] of [
    ["**/traces/*", { body: "PAR1" }, "damaged or cut short"],
    ["**/tokens.parquet*", { status: 404 }, "tokens.parquet: the file is missing"],
    ["**/study.json", { contentType: "text/html", body: "<html>" }, "there is no study here"],
    ["**/study.json", { json: { ...study.manifest, version: 9 } }, "format version 9 is newer"],
  ]) {
    await page.route(files, (route) => route.fulfill(answer));
    await page.reload();
    // The other prompts' names are fetched once the visitor stirs.
    await page.getByRole("link", { name: "Explore" }).hover();
    await page.mouse.move(1, 1);
    await recover(message, "Try again");
  }
  await page.goto(`${app.url}#/nowhere`);
  await expect(page.getByRole("link", { name: "Go to Explore" })).toBeVisible();
});

test("odd tokens are visible and selectable, markup stays text, and a study with no tail says so", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const pieces = [
    [0x63, 0x61, 0x66],
    [0xc3],
    [0xa9],
    [32],
    [10],
    [0xe2, 0x80, 0x8b],
    [...Buffer.from(markup)],
    [60, 47, 62],
  ];
  const steps = pieces.map((bytes) => ({ id: 1, bytes, ids: [1, 2], logits: [0, -1], tokens: ["", markup] }));
  const [file, out] = [join(scratch(), "odd.jsonl"), scratch()];
  writeFileSync(file, JSON.stringify({ prompt_id: "p", prompt: markup, temperature: 1.1, end: "eos", steps }));
  await run(["import", file, "--out", out]);
  const odd = await serve([out]);
  try {
    await page.goto(`${odd.url}#/explore`);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(markup);
    await expect(tokens(page, 1.1)).toHaveCount(8);
    expect((await tokens(page, 1.1).allTextContents()).join("")).toBe(`café \n\u200B${markup}`);
    for (const [position, words] of [
      "“caf”",
      "<0xC3>",
      "<0xA9>",
      "“␣”",
      "“↵”",
      "U+200B",
      "<img",
      "the end token",
    ].entries()) {
      await tokens(page, 1.1).nth(position).click();
      await expect(sentence(page)).toContainText(words);
    }
    const [first, last] = [await tokens(page, 1.1).first().boundingBox(), await tokens(page, 1.1).last().boundingBox()];
    expect(last.y).toBeGreaterThan(first.y);
    await expect(page.locator("main img")).toHaveCount(0);
    await page.getByRole("button", { name: "View" }).click();
    await expect(page.getByRole("radio", { name: "Whole vocabulary" })).toBeDisabled();
    await expect(page.getByRole("complementary", { name: "View" })).toContainText("No tail was recorded");
  } finally {
    odd.stop();
  }
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`is accessible in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.goto(`${app.url}#/explore`);
    await expect(sentence(page)).toBeVisible();
    await expectAccessible(page);
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const before = await background();
    await page.getByRole("button", { name: "Switch between light and dark" }).click();
    expect(await background()).not.toBe(before);
  });
}

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true });

  test("the inspector is a bottom sheet under eight lines of text, and nothing overflows", async ({ page }) => {
    await page.goto(linkTo(""));
    await expect(selected(page)).toBeInViewport({ ratio: 0.9 });
    await tokens(page, 1.5).nth(1).tap();
    await expect(inspector(page)).toContainText("token 2 of");
    const sheet = await inspector(page).boundingBox();
    expect([sheet.width, Math.round(sheet.y + sheet.height)]).toEqual([390, 760]);
    expect(await countLines(page)).toBeGreaterThanOrEqual(8);
    await expect(page.getByRole("slider")).toBeInViewport({ ratio: 1 });
    const inView = page.locator(".trace-tabs [aria-pressed=true]");
    await expect(inView).toHaveText("1.5");
    await page.setViewportSize({ width: 1000, height: 390 });
    await expect(tokens(page, 0.3).first()).toBeInViewport();
    await page.setViewportSize({ width: 390, height: 760 });
    await expect(selected(page)).toBeInViewport({ ratio: 0.9 });
    await page.getByRole("button", { name: "Show 0.8" }).tap();
    await expect(inView).toHaveText("0.8");
    await expect(sentence(page)).toContainText("At T = 0.8");
    await page.getByRole("button", { name: "More about this token" }).tap();
    await page.getByRole("slider").fill("0.5");
    await expect(sentence(page)).toContainText("would");
    await expect(inspector(page).getByRole("img")).toHaveCount(3);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

    await page.goto(`${app.url}#/explore?study=sweep-135m`);
    await page.getByRole("button", { name: "Show 0.8" }).tap();
    const slider = page.getByRole("slider", { name: "Recording in column 2" });
    for (let i = 0; i < 3; i++) await slider.press("ArrowRight");
    await expect(slider).toBeInViewport({ ratio: 1 });
  });
});
