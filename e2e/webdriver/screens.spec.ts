// The main path through each screen, in Firefox and in WebKit.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { By, Key } from "selenium-webdriver";
import { fixed } from "../../src/figures/format.ts";
import { prepareModel } from "../../src/models/node/prepare.ts";
import { BUNDLED_STUDY } from "../../src/site/site-studies.ts";
import { openingPrompt } from "../../src/study/manifest.ts";
import { openStudyFolder } from "../../src/study/stores/node/folder.ts";
import { percent } from "../../src/util/format.ts";
import { parseLines, run } from "../../test/support/cli.ts";
import { exactLeakage } from "../../test/support/numbers.ts";
import { CHECKPOINT, FIXTURE_STUDY, scratch } from "../../test/support/paths.ts";
import { divergenceFromCpu, LOADING } from "../live-support.ts";
import { findUnsupported, listDeclarations, readUnderline, UNDERLINE } from "../styles-support.ts";
import { buttonStarting, control, test, tokens } from "./support.ts";

const study = await openStudyFolder(BUNDLED_STUDY);

test("outside draws are underlined, and the browser knows every style that the app needs", async ({ tab }) => {
  await tab.open("#/explore");
  await tab.find("[data-position][aria-current]");
  await tab.find(".frames > i");
  expect(await tab.driver.executeScript(readUnderline)).toEqual(UNDERLINE);
  expect(await tab.driver.executeScript(findUnsupported, listDeclarations())).toEqual([]);
});

test("the front page slides through recorded texts by key and by pointer, and its sections load", async ({ tab }) => {
  const sweep = await openStudyFolder(join(BUNDLED_STUDY, "../sweep-1-7b"));
  const traces = await sweep.traces(openingPrompt(sweep.manifest));
  const expectShown = (t: number) =>
    tab.expectText(".passage").toBe(traces.find(({ temperature }) => temperature === t).text);
  await tab.open("");
  await expectShown(1.3);
  const slider = await tab.find(control("Temperature"));
  // The middle of the track.
  await tab.driver.actions().move({ origin: slider }).click().perform();
  await expectShown(1);
  await tab.driver.executeScript((input) => input.focus(), slider);
  await tab.press(Key.ARROW_LEFT);
  await expectShown(0.8);
  await tab.press(Key.END);
  await expectShown(1.8);

  await tab.open("#/tour?step=5");
  await tab.expectText("#step-4 .finding").toMatch(/At T = 1.3, \d+ of 24 texts came apart/);
  await tab.expectText("#step-5 .finding").toContain("cutting first keeps");
});

test("Explore shows a prompt's texts, and the leakage of a token's recorded logits", async ({ tab }) => {
  const prompt = study.manifest.prompts[1];
  const traces = await study.traces(prompt);
  await tab.open(`#/explore?prompt=${prompt.id}`);
  await tab.expectText("h1").toBe(prompt.text);
  for (const { temperature, text } of traces) await tab.expectText(tokens(temperature)).toBe(text);

  const leakage = (position: number, temperature: number) => {
    const { head, tail } = traces[2].steps[position];
    const rest = [...tail.depths].flatMap((depth, i) => new Array(tail.counts[i]).fill(depth));
    const logits = [...head, ...rest].map((depth) => -depth / 64);
    return percent(exactLeakage(logits, temperature, 0.9));
  };
  await tab.click(`${tokens(1.5)}[data-position="3"]`);
  await tab.expectText(".sentence .leak").toBe(leakage(3, 1.5));
  await tab.press(Key.ARROW_RIGHT);
  await tab.expectText(".sentence .leak").toBe(leakage(4, 1.5));
  const slider = await tab.find(control("Temperature"));
  await slider.sendKeys(Key.END);
  await tab.expectText(".sentence .leak").toBe(leakage(4, Number(await slider.getAttribute("max"))));

  await tab.click(control("Share"));
  expect(`${await tab.download(control("Save as SVG"))}`).toMatch(/<linearGradient.*fill="url\(#.*would leak/s);
  await tab.click(By.xpath('//label[.="Text"]/input'));
  expect((await tab.download(control("Save as PNG"))).length).toBeGreaterThan(50_000);
});

test("Live runs SmolLM2-135M on wasm with the CPU's logits, and keeps the run over a reload", async ({ tab }) => {
  const prompt =
    "Write a short story about a fox who finds a key in the snow, and tries it on every door in the village.";
  const prepared = await prepareModel(CHECKPOINT);
  await tab.open(`#/live?model=${prepared.card.folder}&device=wasm`);
  await tab.click(control("More"));
  await tab.click(control("Settings"));
  // WebKit is apt to stretch a menu to the foot of the window.
  expect.soft((await tab.find('[popover][aria-label="More"]').getRect()).height).toBeLessThan(450);
  await tab.click(By.xpath('//option[.="up to 10 tokens"]'));
  await tab.find(control("Seed")).sendKeys("7", Key.ESCAPE);
  await tab.find(control("Prompt")).sendKeys(prompt);
  await tab.click(control("Generate"));
  await tab.expectText("[role=status], [role=alert]", LOADING.timeout).toMatch(/Finished|could not/);
  await tab.expectText("[role=status]").toContain("wasm");
  await tab.click(control("Share"));
  const traces = parseLines(`${await tab.download(control("Save as trace JSONL"))}`);
  expect(traces.map(({ temperature, steps }) => [temperature, steps.length])).toEqual([
    [0.3, 10],
    [0.8, 10],
    [1.5, 10],
  ]);
  expect(await divergenceFromCpu(traces, prepared)).toBeLessThan(0.01);
  expect(await tab.readTexts("[role=alert]")).toEqual([]);

  await tab.open("#/live");
  await tab.click(control("More"));
  await tab.click(control("Runs"));
  await tab.click(By.xpath(`//*[@aria-label="More"]//button[contains(., "${prompt}")]`));
  for (const { temperature, text } of traces) await tab.expectText(tokens(temperature)).toBe(text);
});

test("Figures has the command's numbers, saves a picture, and leads to a trace", async ({ tab }) => {
  const report = JSON.parse(await run(["analyze", BUNDLED_STUDY, "--json"]));
  await tab.open("#/figures");
  const { rho, rho_interval: interval } = report.correlations.llm.js__p10;
  await tab.expectText("#table-2").toContain(`${fixed(rho)} [${fixed(interval[0])}, ${fixed(interval[1])}]`);
  const png = await tab.download(By.css('#figure-1 [aria-label="Save as PNG"]'));
  expect(`${png.subarray(1, 4)}`).toBe("PNG");
  expect(png.length).toBeGreaterThan(20_000);

  // Neither driver can click a group of shapes, so the mark is opened by keyboard.
  await tab.driver.executeScript((mark) => mark.focus(), await tab.find("#figure-4 [role=button]"));
  await tab.press(Key.ENTER);
  await tab.click("dialog[open] li a");
  await tab.find(tokens(1.5));
});

test("a ballot survives a reload, and counts in Figures", async ({ tab }) => {
  const RANK = { 0.3: 2, 0.8: 1, 1.5: 3 };
  await tab.open("#/rate");
  await tab.find(control("Response A"));
  const [heading] = await tab.readTexts("h1");
  const traces = await study.traces(study.manifest.prompts.find(({ text }) => text === heading));
  const texts = await tab.readTexts('[aria-label^="Response"] > p');
  await tab.press(texts.map((text) => RANK[traces.find((trace) => trace.text === text).temperature]).join(""));
  await tab.click(buttonStarting("Submit"));
  await tab.expectText("main").toContain("1 of 500 ranked");
  await tab.reload();
  await tab.expectText("main").toContain("1 of 500 ranked");
  await tab.click(control("See them in Figures"));
  for (const [temperature, rank] of Object.entries(RANK)) {
    await tab.expectText("#figure-1 [role=button]").toContain(`temperature ${temperature}: ${rank}.00, from 1 prompt`);
  }
});

test("an imported study survives a reload, and is saved as it came", async ({ tab }) => {
  const jsonl = await run(["export", FIXTURE_STUDY]);
  const traces = parseLines(jsonl);
  const [file, zip, out] = ["traces.jsonl.gz", "study.zip", "study"].map((name) => join(scratch(), name));
  writeFileSync(file, gzipSync(jsonl));
  await tab.open("#/explore");
  await tab.click(buttonStarting("Study"));
  await tab.find('[aria-label="Studies"] [type=file][multiple]').sendKeys(file);
  await tab.expectText("dialog").toContain(`Opened ${traces.length} traces`);
  await tab.click(control("Close"));

  await tab.reload();
  await tab.expectText("h1").toBe(traces[0].prompt);
  for (const { temperature, text } of traces.slice(0, 3)) await tab.expectText(tokens(temperature)).toBe(text);
  await tab.click(buttonStarting("Study"));
  writeFileSync(zip, await tab.download(buttonStarting("Download traces.jsonl.gz")));
  await run(["import", zip, "--out", out]);
  expect(await run(["export", out])).toBe(jsonl);
});
