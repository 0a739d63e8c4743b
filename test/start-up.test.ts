// `bin` compiles the sources once. Here it runs a tiny stand-in for them.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ROOT, scratch } from "./support/paths.ts";

test("commands that start together share one build, an edit makes another, and without a cache it still runs", async () => {
  const root = scratch();
  for (const path of ["bin", "package.json"]) cpSync(join(ROOT, path), join(root, path), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(root, "node_modules"), "junction");
  mkdirSync(join(root, "src/cli"), { recursive: true });
  const main = join(root, "src/cli/main.ts");
  const write = (word) => writeFileSync(main, `const word: string = "${word}";\nconsole.log(word, import.meta.url);\n`);
  const run = async () => (await promisify(execFile)(process.execPath, [join(root, "bin/thermoscope.js")])).stdout;
  const said = (word) => `${word} ${pathToFileURL(main)}\n`;
  const builds = join(root, ".cache/cli");

  write("first");
  expect(await Promise.all([run(), run()])).toEqual([said("first"), said("first")]);
  expect(readdirSync(builds)).toHaveLength(1);
  write("later");
  expect(await run()).toBe(said("later"));

  // A file in the folder's place keeps even the superuser from writing there.
  rmSync(builds, { recursive: true });
  writeFileSync(builds, "");
  expect(await run()).toBe(said("later"));
});
