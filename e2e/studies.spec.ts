import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, type Page } from "@playwright/test";
import express from "express";
import { utf8 } from "../src/util/strings.ts";
import { parseLines, run } from "../test/support/cli.ts";
import { FIXTURE_STUDY, scratch } from "../test/support/paths.ts";
import { SHAPES } from "../test/support/replies.ts";
import { writeTinyLlama } from "../test/support/tiny-llama.ts";
import { button, generate, status } from "./live-support.ts";
import { download, expectAccessible, inMenu, inspector, serveForFile, test, tokens } from "./support.ts";

const app = serveForFile();

const dialog = (page: Page) => page.getByRole("dialog");
const menu = (page: Page) => page.getByRole("button", { name: /^Study/ }).click();
const yours = (page: Page) => page.getByRole("listitem").filter({ hasText: "in this browser" });

async function drop(page: Page, files: Record<string, Uint8Array>) {
  await inspector(page).or(page.locator("#table-1")).waitFor();
  const dataTransfer = await page.evaluateHandle(
    (list) => {
      const transfer = new DataTransfer();
      for (const [name, data] of list)
        transfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
      return transfer;
    },
    Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

test("dropped traces become a study that outlasts a reload, takes rankings, compares, and saves as a zip", async ({
  page,
}) => {
  const jsonl = await run(["export", FIXTURE_STUDY]);
  const traces = parseLines(jsonl);
  page.on("request", (request) => expect(request.method()).toBe("GET"));
  await page.goto(`${app.url}#/explore`);
  await drop(page, { dump: gzipSync(jsonl) });
  await expect(dialog(page)).toContainText(`Opened ${traces.length} traces`);
  await button(page, "Close").click();
  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(traces[0].prompt);
  await expect(tokens(page, 1.5)).toHaveCount(traces[2].steps.length);

  await page.getByRole("link", { name: "Figures" }).click();
  const rows = traces.map(({ prompt_id, temperature }, i) => `${prompt_id},human,ada,${temperature},${1 + (i % 3)}\n`);
  await drop(page, { "r.csv": utf8(`prompt_id,panel,rater,temperature,rank\n${rows.join("")}`) });
  await expect(dialog(page)).toContainText(`Added ${traces.length} rows`);
  await button(page, "Close").click();
  await expect(page.getByText("panel human (ada)").first()).toBeVisible();
  await page.getByRole("combobox", { name: "Head size" }).selectOption("20");
  await expect(page.locator("#table-1")).toContainText("20");
  await page.getByRole("combobox", { name: "Head size" }).selectOption("");

  await page.getByRole("combobox", { name: "Compare with another study" }).selectOption("main");
  await page
    .locator("#compare-rankings")
    .getByRole("button", { name: /panel llm: 0\.867/ })
    .click();
  await expect(dialog(page)).toContainText("497 prompts");
  await dialog(page).getByRole("link").first().click();
  await expect(page.locator(".counter").first()).toContainText("of 500");

  await menu(page);
  await expectAccessible(page);
  const saved = await download(yours(page).getByRole("button", { name: /^Download/ }));
  const out = join(scratch(), "study");
  await run(["import", saved, "--out", out]);
  expect(await run(["export", out])).toBe(jsonl);
  expect(readFileSync(join(out, "rankings.csv"), "utf8")).toContain("ada");
  await yours(page)
    .getByRole("button", { name: /^Delete/ })
    .click();
  await yours(page)
    .getByRole("button", { name: /^Really/ })
    .click();
  await expect(yours(page)).toHaveCount(0);
});

test("a reply is asked its temperature, shows what it lacks, and stays text; a bad file changes nothing", async ({
  page,
}) => {
  const token = (text: string, logprob: number) => ({ id: 0, bytes: utf8(text), logprob });
  const top = [token("<img src=x onerror=alert(1)>", -0.5), token("=1+1", -1.5)];
  await page.goto(`${app.url}#/explore`);
  await drop(page, { "reply.json": utf8(JSON.stringify(SHAPES["OpenAI chat"]([{ top, drawn: top[0] }]), null, 2)) });
  await page.getByLabel("Sampled at T").fill("1.2");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(dialog(page)).toContainText("Opened 1 trace");
  await button(page, "Close").click();
  await expect(tokens(page, 1.2)).toHaveText("<img src=x onerror=alert(1)>");
  await expect(page.getByRole("note")).toContainText(/as few as 2 candidates.*before temperature/);
  await inMenu(page, "View", () =>
    expect(page.getByRole("complementary", { name: "View" })).toContainText("No tail was recorded"),
  );
  await page.getByRole("link", { name: "Figures" }).click();
  await expect(page.getByText("as few as 2 candidates")).toHaveCount(1);
  await expect(page.locator("#whole-study")).toContainText("1 text without a tail");
  await expect(page.locator("#whole-study canvas")).toHaveCount(1);

  const before = page.url();
  await drop(page, { "cut.jsonl": utf8((await run(["export", FIXTURE_STUDY])).slice(0, -100)) });
  await expect(dialog(page)).toContainText(/Nothing was imported.*cut.jsonl: line \d+: not valid JSON/);
  await button(page, "Close").click();
  expect(page.url()).toBe(before);
  await menu(page);
  await expect(yours(page)).toHaveCount(1);
  await page.locator("input[webkitdirectory]").setInputFiles(FIXTURE_STUDY);
  await expect(dialog(page)).toContainText(/Opened \d+ traces/);
});

test("the page offers the command's remedies: a temperature for each file, the kind of values, and one prompt", async ({
  page,
}) => {
  const reply = (text: string, logprob: number) => {
    const top = [text, "b"].map((own, i) => ({ id: i, bytes: utf8(own), logprob: logprob - 0.1 * i }));
    return utf8(JSON.stringify(SHAPES["OpenAI chat"]([{ top, drawn: top[0] }])));
  };
  await page.goto(`${app.url}#/explore`);
  await drop(page, { "a.json": reply("Cool", -0.1), "b.json": reply("Hot", -0.2) });
  for (const [file, temperature] of Object.entries({ "a.json": "0.3", "b.json": "1.5" })) {
    await expect(dialog(page)).toContainText(`${file} does not say`);
    await page.getByLabel("Sampled at T").fill(temperature);
    await page.keyboard.press("Enter");
  }
  await expect(dialog(page)).toContainText("add up to 1.72");
  await button(page, "Read the values as raw").click();
  await expect(dialog(page)).toContainText("Opened 2 traces of 2 prompts");
  await page.getByLabel("These replies state no prompt").fill("How is it?");
  await page.keyboard.press("Enter");
  await expect(dialog(page)).toContainText("Opened 2 traces of 1 prompt");
  await button(page, "Close").click();
  await expect(tokens(page, 0.3)).toHaveText("Cool");
  await expect(tokens(page, 1.5)).toHaveText("Hot");
});

test("a greedy trace is drawn with all of q on one token, and a q that was not recorded is called unknown", async ({
  page,
}) => {
  const [first] = parseLines(await run(["export", FIXTURE_STUDY]));
  const { prompt_id, prompt, steps } = first;
  const close = { id: 0, token: "x", ids: [0, 1], logits: [10, 9.993] };
  const traces = [
    { prompt_id, prompt, temperature: 0, k: 100, steps: steps.filter(({ rank }) => rank === 1) },
    { prompt_id, temperature: 0.001, k: 2, steps: [close] },
  ];
  await page.goto(`${app.url}#/explore`);
  await drop(page, { "cold.jsonl": utf8(traces.map((trace) => JSON.stringify(trace)).join("\n")) });
  await button(page, "Close").click();
  await tokens(page, 0).first().click();
  await expect(inspector(page)).toContainText(/At T.=.0, which is greedy, .* 100%, so 0% of draws/);
  await expect(inspector(page).locator(".pictures")).toBeVisible();
  await tokens(page, 0.001).click();
  await expect(inspector(page)).toContainText("The chances of the draw are unknown");
  expect(await page.locator("main").innerHTML()).not.toContain("NaN");
  await page.goto(page.url().replace("#/explore", "#/figures"));
  await expect(page.locator("#table-1")).toContainText("0.001");
});

/** A plain file server, with the site under a sub-path and no isolation headers. */
async function host(...args: string[]) {
  const root = scratch();
  await run(["build", FIXTURE_STUDY, "--out", join(root, "some", "path"), ...args], { THERMOSCOPE_CACHE: scratch() });
  const server = createServer(express().use(express.static(root))).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://localhost:${server.address().port}/some/path/`,
    stop: () => server.close().closeAllConnections(),
  };
}

test("a built site works under a sub-path, with a live model or without one", async ({ page }) => {
  const missing: string[] = [];
  page.on(
    "response",
    (response) => response.ok() || /(rankings|ratings).csv/.test(response.url()) || missing.push(response.url()),
  );
  const site = await host("--model", writeTinyLlama(scratch()));
  await page.goto(site.url);
  await expect(page.locator(".dial .chart-leak .boundary")).toBeAttached();
  await page.getByRole("link", { name: "Figures" }).click();
  await expect(page.locator("#table-1")).toContainText("1.5");
  await page.getByRole("link", { name: "Live", exact: true }).click();
  await generate(page, "Hello", 10);
  await expect(status(page)).toContainText("Finished");
  site.stop();

  const bare = await host();
  await page.goto(`${bare.url}#/live`);
  await expect(page.locator(".invitation section").first()).toContainText("Play a recording");
  await page.locator(".invitation section").first().getByRole("button").first().click();
  await expect(status(page)).toContainText("Recording");
  await expect(tokens(page, 1.5).first()).toBeVisible();
  expect(missing).toEqual([]);
  bare.stop();
});
