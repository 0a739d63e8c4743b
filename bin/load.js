// Runs the TypeScript in `src`. It is compiled once for each state of the sources, since loading it file by file would
// take a second at the start of every command and of every thread.
import { createHash } from "node:crypto";
import { accessSync, constants, existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const BUILDS = join(ROOT, ".cache", "cli");

const listSources = () => readdirSync(join(ROOT, "src"), { recursive: true }).map((path) => join("src", path));

/** Each `npm install` rewrites one of these: the first in a clone, and the second where this is an installed package. */
const INSTALL_RECORDS = ["node_modules/.package-lock.json", "../.package-lock.json"];

/** Changes with any source or package. An archive may give every release the same mtime, but cannot set the ctime. */
function hashSourceTimes(sources) {
  const hash = createHash("sha256");
  for (const path of [...sources, "vite.config.ts", "bin/compile.js", "package.json", ...INSTALL_RECORDS]) {
    const file = statSync(join(ROOT, path), { throwIfNoEntry: false });
    hash.update(`${path} ${file?.mtimeMs} ${file?.ctimeMs} ${file?.size}\n`);
  }
  return hash.digest("hex").slice(0, 16);
}

function isWritable(folder) {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** The folder that holds the sources as they are now, compiled. A package that is read-only may have none. */
async function prepareBuild() {
  const sources = listSources();
  const folder = join(BUILDS, hashSourceTimes(sources));
  if (existsSync(folder)) return folder;
  if (!isWritable(BUILDS)) return undefined;
  const entries = ["src/cli/main.ts", ...sources.filter((path) => path.endsWith(".thread.ts"))];
  await (await import("./compile.js")).compile(ROOT, entries, folder);
  return folder;
}

/** Runs the file at `url`, which is the command line's `main.ts` or a file whose name ends in `.thread.ts`. */
export async function runSource(url) {
  // A thread runs its command's build, even if the sources have changed since the command began.
  const folder = getEnvironmentData(BUILDS) ?? (await prepareBuild());
  if (!folder) {
    (await import("tsx/esm/api")).register();
    return import(url);
  }
  setEnvironmentData(BUILDS, folder);
  return import(pathToFileURL(join(folder, `${basename(fileURLToPath(url), ".ts")}.js`)).href);
}
