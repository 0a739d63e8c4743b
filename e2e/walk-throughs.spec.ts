// Follows the manual's walk-throughs, with the commands and files that their pages give. Only the world around them is
// changed: the Hub serves a tiny model, GitHub is a local repository, and a server takes a free port.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import express from "express";
import sharp from "sharp";
import { run, serve } from "../test/support/cli.ts";
import { findBlocks, listCommands, readPage, splitWords } from "../test/support/manual.ts";
import { mockHub } from "../test/support/mock-hub.ts";
import { ROOT, scratch, TEST_CACHE } from "../test/support/paths.ts";
import { writeTinyLlama } from "../test/support/tiny-llama.ts";
import { button, more } from "./live-support.ts";
import { download, test, tokens } from "./support.ts";

/** `.ci/pandas` makes it. */
const PYTHON = join(TEST_CACHE, "pandas/bin/python");
const { scripts } = JSON.parse(readPage("package.json"));

const walkThrough = test.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  hub: async ({}, use) => {
    const hub = await mockHub(writeTinyLlama(scratch(), { config: { tie_word_embeddings: false } }));
    await use(hub);
    hub.close();
  },

  /** Opens a page of the manual, in a folder that stands for the reader's clone. */
  follow: async ({ hub }, use) => {
    const [clone, github] = [scratch(), scratch()];
    symlinkSync(join(ROOT, "public"), join(clone, "public"), "junction");
    const env = { HF_ENDPOINT: hub.url, THERMOSCOPE_CACHE: scratch(), GIT_CONFIG_GLOBAL: join(github, "config") };
    writeFileSync(
      env.GIT_CONFIG_GLOBAL,
      `[user]\nname = Reader\nemail = reader@localhost\n[url "${pathToFileURL(github)}/"]\ninsteadOf = https://github.com/YOU/\n`,
    );
    const execute = async (program: string, ...args: string[]) =>
      (await promisify(execFile)(program, args, { cwd: clone, env: { ...process.env, ...env } })).stdout;

    let commands: string[];
    let app: Awaited<ReturnType<typeof serve>> | undefined;
    await use((path: string) => {
      const manual = readPage(path);
      commands = listCommands(manual);
      return {
        manual,
        clone,
        github,
        execute,
        /** Runs the page's next command, which must be of this `kind`, and gives what it prints. */
        async runNext(kind: string) {
          const command = commands.shift().replace(/^npm start$/, scripts.start);
          const [program, ...args] = splitWords(command);
          expect(args).toContain(kind);
          if (program === "git") return execute(program, ...args);
          expect(command).toMatch(/^(npx thermoscope|node bin\/thermoscope\.js) /);
          if (kind !== "serve") return run(args.slice(1), env, clone);
          app = await serve(args.slice(2), env, clone);
        },
        /** The address that the page says to open. */
        findAddress: () => app.url + /<http:\/\/localhost:4173\/(.*?)>/.exec(manual)[1],
      };
    });
    app?.stop();
    expect(commands).toEqual([]);
  },
});

walkThrough("give a talk", async ({ page, follow, hub }) => {
  const { runNext, findAddress } = follow("docs/give-a-talk.md");
  await runNext("model");
  hub.close();
  await runNext("serve");

  await page.goto(findAddress());
  await more(page, "Present");
  await button(page, /grinds coffee/).click();
  await expect(page.locator(".big-lane")).toHaveCount(3);
  await page.keyboard.press("a");
  await expect(tokens(page, 1.5).last()).toHaveAttribute("data-event", "comes apart");
  await page.keyboard.press("d");
  await expect(page.locator(".numbers")).toContainText("1,000 draws");

  await page.keyboard.press("p");
  await button(page, "List creative uses for a brick.").click();
  await expect(page.locator(".label")).toContainText("SmolLM2-135M-Instruct");
  await expect(tokens(page, 1.5)).toHaveCount(1);
  const readLeak = async () => Number.parseFloat(await page.locator(".numbers .leak").first().textContent());
  await expect.poll(readLeak).toBeGreaterThan(5);
  await page.keyboard.press("t");
  await page.keyboard.press("PageDown");
  // The cut is exact and the plausible set comes from rounded logits, so they may differ by a token.
  await expect.poll(readLeak).toBeLessThan(1.5);

  await page.keyboard.press("q");
  await page.getByRole("textbox", { name: "Prompt" }).fill("From the audience");
  await more(page, "Present");
  await button(page, "Prompts").click();
  await expect(page.locator(".choices button").first()).toHaveText("From the audience");

  await page.keyboard.press("q");
  await tokens(page, 1.5).first().click();
  await button(page, "Share").click();
  const slide = await download(button(page, "Save as PNG"));
  expect(await sharp(slide).metadata()).toMatchObject({ width: 1920, height: 1080 });
});

walkThrough("check the paper", async ({ page, follow }) => {
  const { manual, runNext, findAddress } = follow("docs/check-the-paper.md");
  await runNext("serve");
  await page.goto(findAddress());
  await page.getByRole("link", { name: "With a catch" }).click();
  await expect(page.locator("#check-ties")).toBeInViewport();
  await page.locator("#check-ties svg").getByRole("button").first().click();
  await page.getByRole("dialog").getByRole("link").first().click();
  await expect(page.locator("[data-temperature]")).toHaveCount(3);
  await page.goBack();
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();

  const [, best, id, before, after] = /stays at ([\d.]+),.*?`(\w+)`, rises from ([\d.]+) to ([\d.]+)\./s.exec(manual);
  const row = (feature: string) => page.locator("#table-2 tbody tr", { has: page.getByText(feature, { exact: true }) });
  await expect(row(id)).toContainText(before);
  await page.getByRole("radio", { name: "Whole vocabulary" }).check();
  await expect(row(id)).toContainText(after);
  await expect(row("n90_p__p10")).toContainText(best);

  const printed = await runNext("analyze");
  expect(printed).toContain((await page.locator("#scorecard h2").textContent()).replaceAll("\u00A0", " "));
  expect(printed).toMatch(new RegExp(`${id} +500 +${after}`));
  expect(manual).toContain(`all ${/^total +– +([\d,]+)/m.exec(printed)[1]} tokens`);
});

walkThrough("run a study of your own", async ({ page, follow }) => {
  const { manual, clone, github, execute, runNext, findAddress } = follow("docs/run-a-study.md");
  const [prompts] = findBlocks(manual, "text");
  writeFileSync(join(clone, "my-prompts.txt"), prompts);
  await runNext("capture");
  await runNext("serve");
  await page.goto(findAddress());
  await expect(page.locator("[data-temperature]")).toHaveCount(3);

  await page.getByRole("link", { name: "Rate", exact: true }).click();
  for (const prompt of prompts.trim().split("\n")) {
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(prompt);
    await expect(page.locator(".response")).toHaveCount(3);
    await page.keyboard.type("2 1 3\n");
  }
  const [rankings] = await Promise.all([page.waitForEvent("download"), button(page, "Export").click()]);
  await rankings.saveAs(join(clone, "my-rankings.csv"));
  await runNext("judge");
  const printed = await runNext("analyze");
  expect(printed.match(/^Untested/gm)).toHaveLength(13);
  expect(printed).toMatch(/against panel "human".*^self_perplexity +3 /ms);

  await runNext("build");
  await execute("git", "init", "--bare", join(github, "my-site.git"));
  for (const kind of ["init", "add", "commit", "push"]) await runNext(kind);
  await execute("git", "clone", "--branch", "main", join(github, "my-site.git"), join(github, "pages/my-site"));
  const host = express()
    .use(express.static(join(github, "pages")))
    .listen(0, "localhost");
  await once(host, "listening");
  await page.goto(`http://localhost:${host.address().port}/my-site/#/figures`);
  await expect(page.locator("#figure-1").getByRole("button", { name: /from 3 prompts/ })).toHaveCount(3);
  await page.goto("about:blank");
  host.close().closeAllConnections();

  await runNext("export");
  expect(readFileSync(join(clone, "my-tokens.parquet"), "latin1")).toContain("leakage90");
  walkThrough.skip(!existsSync(PYTHON), "Its last step needs pandas, which .ci/pandas installs.");
  const tables = await execute(PYTHON, "-c", findBlocks(manual, "python")[0]);
  const leaks = tables.match(/(?<=^\d\.\d +)\S+$/gm).map(Number);
  expect([leaks.length, leaks[0] < leaks[1], leaks[1] < leaks[2]]).toEqual([3, true, true]);
  expect(tables.match(/prompt-00\d/g)).toHaveLength(9);
});
