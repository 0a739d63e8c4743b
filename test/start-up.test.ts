// `bin` compiles the sources once. Here it runs a tiny stand-in for them.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ROOT, scratch } from "./support/paths.ts";

function copyBin() {
  const root = scratch();
  for (const path of ["bin", "package.json"]) cpSync(join(ROOT, path), join(root, path), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(root, "node_modules"), "junction");
  mkdirSync(join(root, "src/cli"), { recursive: true });
  const run = async () => (await promisify(execFile)(process.execPath, [join(root, "bin/thermoscope.js")])).stdout;
  return { root, run, main: join(root, "src/cli/main.ts"), builds: join(root, ".cache/cli") };
}

test("commands that start together share one build, an edit makes another, and without a cache it still runs", async () => {
  const { run, main, builds } = copyBin();
  function write(word) {
    writeFileSync(main, `const word: string = "${word}";\nconsole.log(word, import.meta.url);\n`);
    // As in a package's archive, where all files have one date.
    utimesSync(main, 1, 1);
  }
  const said = (word) => `${word} ${pathToFileURL(main)}\n`;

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

test("a command keeps its build when the sources change, in its threads too and however old the build is", async () => {
  const { root, run, main, builds } = copyBin();
  const thread = join(root, "src/say.thread.ts");
  cpSync(join(ROOT, "src/util/node/thread.ts"), join(root, "src/util/node/thread.ts"));
  writeFileSync(thread, 'console.log("first");');
  writeFileSync(
    main,
    `import { writeFileSync } from "node:fs";
    import { startThread } from "../util/node/thread.ts";
    const module = new URL("../say.thread.ts", import.meta.url);
    writeFileSync(module, 'console.log("later");');
    startThread(module, null);`,
  );
  expect(await run()).toBe("first\n");

  const [inUse] = readdirSync(builds);
  mkdirSync(join(builds, "replaced"));
  utimesSync(join(builds, "replaced"), 1, 1);
  utimesSync(join(builds, inUse), 2, 2);
  expect(await run()).toBe("later\n");
  expect(readdirSync(builds)).toContain(inUse);
  expect(readdirSync(builds)).not.toContain("replaced");
});
