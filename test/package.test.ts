// The package as others get it: installed outside the checkout, with the README's command.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { contentsOf } from "./support/cli.ts";
import { ROOT, scratch } from "./support/paths.ts";
import { writeTinyLlama } from "./support/tiny-llama.ts";

// `npm test` hands this project's own npm settings down through the environment.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_config_(ignore_scripts|local_prefix)$/.test(name)),
);
Object.assign(env, { THERMOSCOPE_CACHE: scratch(), NODE_ENV: undefined });
const sh = async (cwd: string, command: string, ...args: string[]) =>
  (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 1e8 })).stdout;

async function pack(): Promise<string> {
  const folder = scratch();
  return join(folder, (await sh(ROOT, "npm", "pack", "--silent", "--pack-destination", folder)).trim());
}

/** The URL of a repository of the working tree, so that what is not committed yet is tested too. */
async function commitWorkingTree(): Promise<string> {
  const folder = scratch();
  const listed = await sh(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const path of listed.split("\0")) {
    if (path && existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(folder, path));
  }
  const settings = ["core.compression=0", "user.name=Test", "user.email=test@localhost"].flatMap((one) => ["-c", one]);
  for (const args of [["init"], ["add", "."], ["commit", "--no-verify", "-m", "Test"]])
    await sh(folder, "git", ...settings, ...args);
  return `git+file://${folder}`;
}

const project = scratch();
const bin = join(project, "node_modules/.bin/thermoscope");

/** Installs the package in place of any earlier copy, and gives its files. */
async function install(source: string) {
  const installed = join(project, "node_modules/thermoscope");
  rmSync(installed, { recursive: true, force: true });
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  await sh(project, "npm", "install", "--ignore-scripts", "--no-audit", "--prefer-offline", source);
  return contentsOf(installed);
}

const SCRIPT = `
import { features, measureStep, openStudy, stepFromLogits, type Trace } from "thermoscope";
const study = await openStudy("study");
const [trace]: Trace[] = await study.traces(study.prompts[0].id);
const { traces } = await study.report({ scope: "full" });
const own: number = features(trace, { scope: "full" }).entropy_p__mean;
const coin = measureStep(stepFromLogits([Math.log(3), 0], 1), 0.5).top1_q;
// @ts-expect-error
if (coin < 0) measureStep(trace.steps[0], "hot");
console.log(JSON.stringify([own === traces[0].features.entropy_p__mean, coin.toFixed(2), (await study.candidates(trace.steps[0]))[0].logit]));
`;

/** On Windows, npm and the programs that it installs are batch files, which `execFile` cannot start. */
const unixTest = test.skipIf(process.platform === "win32");

let fromGit: Record<string, string>;
beforeAll(async () => {
  fromGit = await install(await commitWorkingTree());
}, 400_000);

unixTest("from a git URL it captures, analyses and serves, and its library has types", async () => {
  writeFileSync(join(project, "prompts.txt"), "Hello\n");
  const flags = ["--prompts", "prompts.txt", "--max-new-tokens", "5", "--out", "study"];
  await sh(project, bin, "capture", "--model", writeTinyLlama(scratch()), ...flags);
  expect(JSON.parse(await sh(project, bin, "analyze", "study", "--json")).traces).toHaveLength(3);

  writeFileSync(join(project, "script.ts"), SCRIPT);
  const tsc = join(ROOT, "node_modules/.bin/tsc");
  await sh(project, tsc, "--strict", "--module", "nodenext", "--target", "es2022", "script.ts");
  expect(JSON.parse(await sh(project, process.execPath, "script.js"))).toEqual([true, "0.90", 0]);

  const server = spawn(bin, ["serve", "--port", "0"], { cwd: project, env, stdio: ["ignore", "pipe", "inherit"] });
  try {
    const url = `${await Promise.race([once(server.stdout, "data"), once(server, "close")])}`.trim();
    const [, script] = /src="\.\/(assets\/[^"]+\.js)"/.exec(await (await fetch(url)).text());
    expect(await (await fetch(url + script)).text()).toContain("What temperature does");
    expect((await (await fetch(`${url}studies/main/study.json`)).json()).prompts).toHaveLength(500);
  } finally {
    server.kill();
  }
});

unixTest("from npm pack it has the very same files", async () => {
  expect(await install(await pack())).toEqual(fromGit);
  expect(await sh(project, bin, "--help")).toContain("Usage: thermoscope");
});
