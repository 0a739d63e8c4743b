// The package as others get it: installed outside the checkout, with the README's command.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ROOT, scratch } from "./support/paths.ts";
import { writeTinyLlama } from "./support/tiny-llama.ts";

// `npm test` hands this project's own npm settings down through the environment.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_config_(ignore_scripts|local_prefix)$/.test(name)),
);
Object.assign(env, { THERMOSCOPE_CACHE: scratch(), NODE_ENV: undefined });
const sh = async (cwd: string, command: string, ...args: string[]) =>
  (await promisify(execFile)(command, args, { cwd, env, maxBuffer: 1e8 })).stdout;

const SOURCES = {
  async "npm pack"() {
    const folder = scratch();
    return join(folder, (await sh(ROOT, "npm", "pack", "--silent", "--pack-destination", folder)).trim());
  },
  /** A repository of the working tree, so that what is not committed yet is tested too. */
  async "a git URL"() {
    const folder = scratch();
    for (const path of (await sh(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")).split(
      "\0",
    )) {
      if (!path || !existsSync(join(ROOT, path))) continue;
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      cpSync(join(ROOT, path), join(folder, path));
    }
    await sh(folder, "git", "init");
    await sh(folder, "git", "-c", "core.compression=0", "add", ".");
    await sh(
      folder,
      "git",
      "-c",
      "user.name=Test",
      "-c",
      "user.email=test@localhost",
      "commit",
      "--no-verify",
      "-m",
      "Test",
    );
    return `git+file://${folder}`;
  },
};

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

test.each(Object.entries(SOURCES))(
  "from %s it captures, analyses and serves, and its library has types",
  { timeout: 400_000 },
  async (_, source) => {
    const project = scratch();
    writeFileSync(join(project, "package.json"), '{"type": "module"}');
    await sh(project, "npm", "install", "--ignore-scripts", "--no-audit", await source());
    const bin = join(project, "node_modules/.bin/thermoscope");

    writeFileSync(join(project, "prompts.txt"), "Hello\n");
    await sh(
      project,
      bin,
      "capture",
      "--model",
      writeTinyLlama(scratch()),
      "--prompts",
      "prompts.txt",
      "--max-new-tokens",
      "5",
      "--out",
      "study",
    );
    expect(JSON.parse(await sh(project, bin, "analyze", "study", "--json")).traces).toHaveLength(3);

    writeFileSync(join(project, "script.ts"), SCRIPT);
    await sh(
      project,
      join(ROOT, "node_modules/.bin/tsc"),
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "script.ts",
    );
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
  },
);
