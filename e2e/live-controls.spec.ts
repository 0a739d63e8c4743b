import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { parseLines, run } from "../test/support/cli.ts";
import { scratch } from "../test/support/paths.ts";
import {
  AGREEMENT,
  button,
  gapFromCpu,
  generate,
  more,
  savedRun,
  serveTinyModel,
  setPace,
  status,
  tinyModel,
  withoutIds,
} from "./live-support.ts";
import { chooseView, countLines, expectAccessible, inspector, sentence, test, tokens } from "./support.ts";

const { app, tiny, open } = serveTinyModel();
test.beforeEach(({ page }) => open(page));

const ids = (trace) => trace.steps.map((step) => step.id);

test("stepping, pausing and any pace give the run that full speed gives, in up to four lanes", async ({ page }) => {
  await button(page, "Sampler").click();
  await button(page, "Add a lane").click();
  await page.getByLabel("Lane 4", { exact: true }).fill("0.8");
  await expect(button(page, "Add a lane")).toBeDisabled();
  await page.keyboard.press("Escape");
  await generate(page, "Hello", 10, "Step");
  await expect(tokens(page, 1.5)).toHaveCount(1);
  for (let i = 0; i < 3; i++) await page.keyboard.press("PageDown");
  await expect(tokens(page, 1.5)).toHaveCount(4);
  await expect(status(page)).toContainText("Paused");
  await expect(inspector(page)).toContainText("token 4 of 4");
  await page.keyboard.press("PageUp");
  await expect(tokens(page, 1.5)).toHaveCount(3);
  await page.keyboard.press("PageDown");
  await page.getByLabel("Pace").selectOption("8");
  await button(page, "Play").click();
  const stepped = await savedRun(page);
  expect(stepped.traces.map((trace) => trace.temperature)).toEqual([0.3, 0.8, 1.5, 0.8]);
  expect(ids(stepped.traces[1])).not.toEqual(ids(stepped.traces[3]));

  await page.getByLabel("Pace").selectOption("Full speed");
  await generate(page, "Hello");
  expect(withoutIds((await savedRun(page)).traces)).toEqual(withoutIds(stepped.traces));
  await expectAccessible(page);
});

test("a lane's temperature and a cut apply from the next token, and each position remembers its own", async ({
  page,
}) => {
  await generate(page, "Hello", 10, "Step");
  await page.getByLabel("began at 1.5").fill("0.5");
  await button(page, "Step").click();
  await expect(tokens(page, 1.5)).toHaveCount(2);
  await button(page, "Sampler").click();
  await button(page, "Adjust lane 3").click();
  await page.getByLabel("top-k", { exact: true }).fill("2");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await button(page, "Play").click();
  const { traces, path } = await savedRun(page);
  const { steps } = traces[2];
  expect(steps.slice(0, 4).map((step) => step.sampler)).toEqual([
    undefined,
    { temperature: 0.5 },
    { temperature: 0.5, top_k: 2, order: "after" },
    undefined,
  ]);
  expect(steps.slice(2).every((step) => step.rank <= 2 && step.kept === 2)).toBe(true);

  await tokens(page, 1.5).first().click();
  await expect(sentence(page)).toContainText("At T = 1.5 ");
  await tokens(page, 1.5).nth(2).click();
  await expect(sentence(page)).toContainText("with top-k 2, they get 100%, so 0% of draws land outside");
  await expect(page.locator(".chart-leak")).toContainText("top-k 2 keeps 2 tokens");
  await chooseView(page, "All metrics");
  const top = 1 / (1 + Math.exp(steps[2].logits[1] / 0.5));
  await expect(page.locator("[data-metric=top1_q] .value")).toHaveText(`${Math.round(100 * top)}%`);
  await expect(page.locator("[data-metric=kl_pq] .value")).toHaveText("undefined");

  const study = scratch();
  await run(["import", path, "--out", study]);
  expect(parseLines(await run(["export", study]))).toEqual(traces);
});

test("one click compares cuts at one temperature, the lanes name each sampler, and a link repeats the run", async ({
  page,
}) => {
  await button(page, "Sampler").click();
  await button(page, "Compare cuts at T = 1.5").click();
  await button(page, "Add a lane").click();
  await page.getByLabel("Cut of lane 4").selectOption("greedy");
  expect(page.url()).toContain("lanes=1.5,1.5:top_p=0.9,1.5:min_p=0.1,0");
  await page.reload();
  await more(page, "Settings");
  await page.getByLabel("System").fill("Be brief & 100% true.");
  await page.keyboard.press("Escape");
  await generate(page, "Hello", 10);
  const { traces } = await savedRun(page);
  expect(traces[0].context_text).toContain("Be brief & 100% true.");
  expect(traces.map(({ steps }) => steps[0].sampler)).toEqual([
    undefined,
    { temperature: 1.5, top_p: 0.9, order: "after" },
    { temperature: 1.5, min_p: 0.1, order: "after" },
    undefined,
  ]);
  expect(traces[3].steps.map(({ rank }) => rank)).toEqual(Array(10).fill(1));
  const names = [/T = 1\.5.*no cut/, /T = 1\.5.*top-p 0\.9/, /T = 1\.5.*min-p 0\.1/, /Greedy/];
  await expect(page.locator(".trace h2")).toHaveText(names);

  await button(page, "Share").click();
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  const other = await page.context().newPage();
  await other.setViewportSize({ width: 390, height: 760 });
  await other.goto(link);
  await expect(other.getByRole("textbox", { name: "Prompt" })).toHaveValue("Hello");
  await button(other, "Generate").click();
  expect(withoutIds((await savedRun(other)).traces)).toEqual(withoutIds(traces));
  expect(await countLines(other)).toBeGreaterThanOrEqual(8);
  await other.getByRole("textbox", { name: "Prompt" }).fill("Mine");
  expect(other.url()).not.toContain("text=");
  await other.goto(link.replace("seed=7", "seed=seven"));
  await expect(other.getByRole("alert")).toContainText('"seed=seven" was not used');
  await other.close();

  await page.keyboard.press("Escape");
  await more(page, "Present");
  await expect(page.locator(".big-lane header")).toHaveText(names);
});

test("a cut stays before temperature while its number is typed again", async ({ page }) => {
  await page.goto(`${app.url}#/live?lanes=1.5:min_p=0.1,order=before`);
  await button(page, "Sampler").click();
  await button(page, "Adjust lane 1").click();
  for (const typed of ["", "0", "0.2"]) await page.getByLabel("min-p", { exact: true }).fill(typed);
  await expect(page).toHaveURL(/lanes=1\.5:min_p=0\.2,order=before$/);
});

test("a branch keeps the original, and has the logits of a fresh run on its prefix", async ({ page }) => {
  await generate(page, "Hello", 50);
  const original = (await savedRun(page)).traces;
  await tokens(page, 0.8).nth(35).click();
  await button(page, "Branch").click();
  await expectAccessible(page);
  await page.getByRole("list", { name: "Candidates to branch with" }).getByRole("button").nth(76).click();
  await expect(page.locator("[data-temperature]")).toHaveCount(4);
  await expect(status(page)).toContainText("Finished");
  await tokens(page, 1.5).first().click();
  await button(page, "Branch").click();
  await button(page, "Draw again").click();
  await expect(page.locator("[data-temperature]")).toHaveCount(5);

  const { traces, path } = await savedRun(page);
  const [cool, parent, picked, hot, redrawn] = traces;
  expect([cool, parent, hot]).toEqual(original);
  expect(picked.parent).toEqual({ id: parent.id, position: 35 });
  expect(picked.steps.slice(0, 35)).toEqual(parent.steps.slice(0, 35));
  expect(picked.steps[35]).toMatchObject({ id: parent.steps[35].ids[76], picked: true });
  expect(ids(redrawn).slice(0, 5)).not.toEqual(ids(hot).slice(0, 5));
  expect(await gapFromCpu([picked, redrawn], tiny)).toBeLessThan(AGREEMENT);
  await run(["import", path, "--out", scratch()]);
});

test("a scored text is marked as supplied, stays text, and has the model's logits", async ({ page }) => {
  const response = `<b>é</b> <|end|> ${"and so on, ".repeat(8)}`;
  await more(page, "Score a text");
  await generate(page, "Hello", undefined, "Score");
  await expect(page.getByRole("alert")).toContainText("the response is empty");
  await page.getByLabel("Response").fill(response);
  await button(page, "Score").click();
  const { traces } = await savedRun(page, "Supplied, not sampled");
  expect(traces.map(({ origin, text }) => [origin, text])).toEqual(Array(3).fill(["supplied", response]));
  expect(ids(traces[0])).not.toContain(256);
  expect((await tokens(page, 0.8).allTextContents()).join("")).toBe(response);
  expect(await gapFromCpu([traces[2]], tiny)).toBeLessThan(AGREEMENT);
});

test("runs are kept over a reload, replay without a model, open from a file, and can be deleted", async ({ page }) => {
  await generate(page, "Keep me", 10);
  const { path, traces } = await savedRun(page);
  await more(page, "Runs");
  await expect(button(page, /^Keep me/)).toBeVisible();
  await expectAccessible(page);
  await page.context().route("**/models/**", (route) => route.abort());
  await page.reload();
  await button(page, /^Keep me/).click();
  expect((await savedRun(page)).traces).toEqual(traces);
  await page.getByLabel("Pace").selectOption("8");
  await button(page, "Replay").click();
  await expect(status(page)).toContainText("Replay");
  await expect(tokens(page, 0.3)).toHaveCount(10);
  expect(page.workers()).toEqual([]);

  await more(page, "Runs");
  await button(page, /^Delete/).click();
  await button(page, /^Really delete/).click();
  await expect(page.getByText("There is none yet")).toBeVisible();
  await expect(page.getByRole("complementary", { name: "More" })).toBeFocused();
  const broken = join(scratch(), "broken.jsonl");
  writeFileSync(broken, JSON.stringify(traces[0]).slice(0, 500));
  await page.locator("input[type=file]").setInputFiles(broken);
  await expect(page.getByRole("alert")).toContainText("broken.jsonl: line 1: not valid JSON");
  await expect(tokens(page, 0.3)).toHaveCount(10);
  await more(page, "Runs");
  await page.locator("input[type=file]").setInputFiles(path);
  await more(page, "Runs");
  await expect(button(page, /^Keep me/)).toBeVisible();
});

test("Generate, Stop and the model menu in quick succession never mix two runs", async ({ page }) => {
  const other = await tinyModel();
  await generate(page, "Last", 50);
  const { traces } = await savedRun(page);
  await page.evaluate(
    async (folders) => {
      const press = (name) => [...document.querySelectorAll("button")].find((b) => b.textContent === name)?.click();
      for (let i = 0; i < 24; i++) {
        for (const name of i % 3 === 1 ? ["Stop", "Cancel"] : ["Generate"]) press(name);
        await new Promise((resolve) => setTimeout(resolve, (i * 37) % 90));
        if (i % 6 === 2) location.hash = `#/live?device=wasm&model=${folders[Number(i % 12 === 2)]}`;
      }
    },
    [tiny.card.folder, other.card.folder],
  );
  await generate(page, "Last");
  expect(withoutIds((await savedRun(page)).traces)).toEqual(withoutIds(traces));
});

test("a thousand draws fall outside about as often as the leak says", async ({ page }) => {
  await page.goto(`${app.url}#/explore`);
  await button(page, "Draw 1,000").click();
  const report = page.locator(".chart-leak output");
  const [outside, , expected] = (await report.textContent()).match(/[\d,]+/g).map(Number);
  // Six standard deviations.
  expect(Math.abs(outside - 10 * expected)).toBeLessThan(100);
  const dots = async (selector) => (await page.locator(selector).getAttribute("d")).split("M").length - 1;
  await expect.poll(() => dots(".rain.outside")).toBe(outside);
  await expect.poll(() => dots(".rain:not(.outside)")).toBe(1000 - outside);

  const prompt = await page.getByRole("heading", { level: 1 }).textContent();
  await page.getByRole("link", { name: "Open in Live" }).click();
  await expect(page.getByRole("textbox", { name: "Prompt" })).toHaveValue(prompt);
  expect(page.url()).toContain(tiny.card.folder);
});

test("a reload in mid-run keeps the run, which goes on with its own cut, by a clicker, also from a slider", async ({
  page,
}) => {
  await button(page, "Sampler").click();
  await button(page, "Adjust lane 3").click();
  await page.getByLabel("top-k", { exact: true }).fill("5");
  await page.keyboard.press("Escape");
  await setPace(page, "4");
  await generate(page, "Hello", 150);
  await tokens(page, 1.5).nth(12).waitFor();
  await page.reload();
  await page.locator(".invitation").getByRole("button", { name: /Hello/ }).click();
  await expect(status(page)).toContainText("Paused");
  const kept = await tokens(page, 1.5).count();
  expect(kept).toBeGreaterThan(4);

  const heat = page.getByLabel("began at 1.5");
  await heat.press("PageDown");
  await expect(tokens(page, 1.5)).toHaveCount(kept + 1);
  await expect(heat).toHaveValue("1.5");
  await expect(sentence(page)).toContainText("with top-k 5");

  await heat.fill("0.5");
  await more(page, "Present");
  await expect(page.locator(".big-lane h2").last()).toHaveText("T = 1.5 → 0.5");
  await page.keyboard.press("t");
  await expect(page.locator(".big-lane .lane-cut")).toHaveText(["no cut", "no cut", "top-k 5 → no cut"]);
});

test("a linked prompt is filled in once, and what is typed after it stays", async ({ page }) => {
  const prompt = page.getByRole("textbox", { name: "Prompt" });
  await page.getByRole("link", { name: "Explore" }).click();
  await page.getByRole("link", { name: "Open in Live" }).click();
  await expect(prompt).toHaveValue(/grinds coffee/);
  await prompt.fill("Mine");
  await more(page, "Score a text");
  await page.getByLabel("Response").fill("Pasted");
  await more(page, "Stop scoring");
  await more(page, "Score a text");
  await more(page, "Present");
  await button(page, "Leave presenter mode").click();
  await expect(prompt).toHaveValue("Mine");
  await expect(page.getByLabel("Response")).toHaveValue("Pasted");
});

test("measuring the device reports a speed, and leaves the run alone", async ({ page }) => {
  await generate(page, "Hello", 10);
  const before = await savedRun(page);
  await more(page, "Model");
  await button(page, "Measure this device").click();
  await expect(page.getByText(/[\d.,]+ tokens\/s over \d+ tokens in three lanes: .*wasm/)).toBeVisible();
  await page.keyboard.press("Escape");
  expect((await savedRun(page)).traces).toEqual(before.traces);
});

test("Space plays and pauses after a click on any button, and a branch can be deleted", async ({ page }) => {
  await setPace(page, "1");
  await generate(page, "Hello", 50);
  await tokens(page, 1.5).first().click();
  await button(page, "Branch").click();
  await button(page, "Draw again").click();
  await expect(page.locator("[data-temperature]")).toHaveCount(4);
  await page.keyboard.press("Space");
  await expect(status(page)).toContainText("Paused");
  await button(page, "Draw 1,000").click();
  await page.keyboard.press("Space");
  await expect(status(page)).toContainText("Writing");
  await button(page, "Next leak").click({ force: true });
  await page.keyboard.press("Space");
  await expect(status(page)).toContainText("Paused");

  await button(page, "Delete the branch from token 1").click();
  await button(page, /^Really delete the branch/).click();
  await expect(page.locator("[data-temperature]")).toHaveCount(3);
  await button(page, "More").press("Tab");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Space");
  await button(page, "Settings").click();
  await expect(page.getByLabel("Seed")).toHaveValue("7");
  await page.reload();
  await more(page, "Settings");
  await expect(page.getByLabel("Seed")).toHaveValue("7");
  await expect(page.getByLabel("Length")).toHaveValue("50");
});

test("a run that the last release kept opens whole, and two tabs that change it keep both versions", async ({
  page,
}) => {
  const record = JSON.parse(readFileSync(new URL("../test/fixtures/saved-run-v1.json", import.meta.url), "utf8"));
  await more(page, "Runs");
  await page.getByText("There is none yet").waitFor();
  await page.evaluate(async (saved) => {
    const request = indexedDB.open("thermoscope-runs");
    await new Promise((resolve) => request.addEventListener("success", resolve));
    const transaction = request.result.transaction("runs", "readwrite");
    transaction.objectStore("runs").put({ ...saved, file: new Blob([saved.file]) }, saved.key);
    await new Promise((resolve) => transaction.addEventListener("complete", resolve));
  }, record);
  await page.reload();
  await button(page, /^Hello/).click();
  expect((await savedRun(page, "Paused")).traces).toEqual(parseLines(record.file));

  await generate(page, "Twice", 10, "Generate");
  await savedRun(page);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await button(other, /^Twice/).click();
  const paths = [];
  for (const [position, tab] of [page, other].entries()) {
    await tab.bringToFront();
    await tokens(tab, 1.5).nth(position).click();
    await button(tab, "Branch").click();
    await button(tab, "Draw again").click();
    await expect(tab.locator("[data-temperature]")).toHaveCount(4);
    paths.push((await savedRun(tab)).path);
  }
  await expect(other.getByRole("alert")).toContainText("Runs now has both versions");
  await more(other, "Runs");
  await expect(button(other, /^Twice.*seed 7/)).toHaveCount(2);
  await run(["import", ...paths, "--out", scratch()]);
});
