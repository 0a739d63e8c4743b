// Runs the TypeScript in `src`. It is compiled once for each state of the sources, since loading it file by file would
// take a second at the start of every command and of every thread.
import { createHash } from "node:crypto";
import { accessSync, constants, existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const BUILDS = join(ROOT, ".cache", "cli");

const listSources = () => readdirSync(join(ROOT, "src"), { recursive: true }).map((path) => join("src", path));

/** Changes with any source, and with each `npm install`, which rewrites the last of these files. */
function hashSourceTimes(sources) {
  const paths = [...sources, "vite.config.ts", "bin/compile.js", "package.json", "node_modules/.package-lock.json"];
  const hash = createHash("sha256");
  for (const path of paths) {
    const file = statSync(join(ROOT, path), { throwIfNoEntry: false });
    hash.update(`${path} ${file?.mtimeMs} ${file?.size}\n`);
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

/** Runs the file at `url`, which is the command line's `main.ts` or a file whose name ends in `.thread.ts`. */
export async function runSource(url) {
  const sources = listSources();
  const folder = join(BUILDS, hashSourceTimes(sources));
  if (!existsSync(folder)) {
    // An installed package may be read-only, and then has to be loaded the slow way.
    if (!isWritable(BUILDS)) {
      (await import("tsx/esm/api")).register();
      return import(url);
    }
    const entries = ["src/cli/main.ts", ...sources.filter((path) => path.endsWith(".thread.ts"))];
    await (await import("./compile.js")).compile(ROOT, entries, folder);
  }
  return import(pathToFileURL(join(folder, `${basename(fileURLToPath(url), ".ts")}.js`)).href);
}
