import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUNDLED_STUDY = join(ROOT, "public", "studies", "main");

const modified = (path: string) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** The folder of the production build, which is made first if a source file is newer. */
export async function builtApp(): Promise<string> {
  const inFolders = ["src", "workers"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).map((path) => join(folder, path)),
  );
  const sources = ["index.html", "vite.config.ts", "package-lock.json", ...inFolders];
  if (Math.max(...sources.map(modified)) > modified("dist/index.html")) {
    console.error("Building the app…");
    const { build } = await import("vite");
    await build({ root: ROOT, logLevel: "error" });
  }
  return join(ROOT, "dist");
}
