import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { threadId } from "node:worker_threads";
import { build } from "rolldown";
import stubborn from "stubborn-fs";

/** Plain JavaScript in many small files, which most commands need. Node loads the other packages itself. */
const COMPILED_IN = [
  "commander",
  "d3-array",
  "fflate",
  "hyparquet",
  "hyparquet-writer",
  "papaparse",
  "pure-rand",
  "zod",
];

/** A command that is still running may yet load a file of an earlier build, so each is kept this long after the next. */
const KEPT_MS = 24 * 60 * 60 * 1000;

const removeFolder = (folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });

function removeOldBuilds(builds) {
  const old = readdirSync(builds)
    .map((name) => ({ name, made: statSync(join(builds, name), { throwIfNoEntry: false })?.mtimeMs }))
    .filter(({ made }) => made < Date.now() - KEPT_MS)
    .sort((a, b) => a.made - b.made);
  // However old the last of them is, it was in use until a recent one replaced it.
  for (const { name } of old.slice(0, -1)) removeFolder(join(builds, name));
}

/** A source file finds the package's other files from its own address, so its compiled code keeps that address. */
const keepSourceUrls = (folder) => ({
  name: "keep-source-urls",
  transform: {
    filter: { id: /\.ts$/, code: "import.meta.url" },
    handler(code, file) {
      const path = JSON.stringify(relative(folder, file).replaceAll(sep, "/"));
      return code.replaceAll("import.meta.url", `new URL(${path}, import.meta.url).href`);
    },
  },
});

/** Writes the `entries`, and all that they import, to a `folder` that appears whole or not at all. */
export async function compile(root, entries, folder) {
  const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const packages = Object.keys(dependencies).filter((name) => !COMPILED_IN.includes(name));
  const partial = `${folder}.${process.pid}-${threadId}.partial`;
  removeOldBuilds(dirname(folder));
  try {
    await build({
      cwd: root,
      input: entries,
      platform: "node",
      tsconfig: false,
      external: (id) => packages.some((name) => id === name || id.startsWith(`${name}/`)),
      plugins: [keepSourceUrls(folder)],
      logLevel: "silent",
      output: { dir: partial },
    });
    stubborn.retry.renameSync({ timeout: 5000 })(partial, folder);
  } catch (error) {
    // Another command that started at the same time may have been first.
    if (!existsSync(folder)) throw error;
  } finally {
    removeFolder(partial);
  }
}
