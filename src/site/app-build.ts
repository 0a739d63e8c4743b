import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { cacheFolder } from "../models/node/cache.ts";
import { shortHash } from "../util/hash.ts";
import { moveIntoPlace } from "../util/node/atomic-files.ts";
import { withFileLock } from "../util/node/file-lock.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Changes with any source of the app, and with the versions that it is built from. */
function hashAppSources(): string {
  const inFolders = ["src", "workers"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).map((path) => join(folder, path)),
  );
  const paths = ["index.html", "vite.config.ts", "package.json", "package-lock.json", ...inFolders.sort()];
  const files = paths
    .map((path) => join(ROOT, path))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  return shortHash(files.map((path) => readFileSync(path, "utf8")).join());
}

/**
 * The folder of the production build, which is made on first use. No install script could do that, since installing
 * may have to ignore them.
 */
export async function builtApp(): Promise<string> {
  // An installed package may be read-only.
  const isClone = !ROOT.split(sep).includes("node_modules");
  const builds = join(isClone ? join(ROOT, ".cache") : cacheFolder(), "app");
  const folder = join(builds, hashAppSources());
  if (existsSync(folder)) return folder;
  await mkdir(builds, { recursive: true });
  await withFileLock(`${builds}.lock`, { forever: true, maxTimeout: 1000 }, async () => {
    if (existsSync(folder)) return;
    console.error("Building the app…");
    if (isClone) await rm(builds, { recursive: true });
    const [{ build, mergeConfig }, { default: config }] = await Promise.all([
      import("vite"),
      import("../../vite.config.ts"),
    ]);
    const outDir = `${folder}.partial`;
    const own = {
      root: ROOT,
      configFile: false,
      logLevel: "error",
      publicDir: false,
      build: { outDir, emptyOutDir: true },
    };
    await build(mergeConfig(config, own));
    moveIntoPlace(outDir, folder);
  });
  return folder;
}
