import { createReadStream, createWriteStream, readdirSync, rmSync, statSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { withCleanup } from "../../util/node/atomic-files.ts";
import type { InputFile } from "../input.ts";

function diskFile(path: string, name: string, found: boolean): InputFile {
  return {
    name: name.replaceAll(sep, "/"),
    found,
    size: statSync(path).size,
    open: () => createReadStream(path, { highWaterMark: 1 << 20 }),
    slice: async (start, end) =>
      new Uint8Array(end > start ? await buffer(createReadStream(path, { start, end: end - 1 })) : []),
  };
}

/** In the order of their names. Hidden folders, and links to folders, are not entered. */
function listFilesUnder(folder: string): InputFile[] {
  return readdirSync(folder, { withFileTypes: true })
    .sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return entry.name.startsWith(".") ? [] : listFilesUnder(path);
      return statSync(path, { throwIfNoEntry: false })?.isFile() ? [diskFile(path, path, true)] : [];
    });
}

/** Runs `work` on the files at `paths`, and in them where they are folders. A pipe is saved first, to be read twice. */
export async function withInputFiles<T>(paths: string[], work: (files: InputFile[]) => Promise<T>): Promise<T> {
  let scratch: string | undefined;
  async function run() {
    const files: InputFile[][] = [];
    for (const path of paths) {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) throw new Error(`${path}: no such file`);
      let own = path;
      if (stats.isFIFO() || stats.isSocket()) {
        scratch ??= await mkdtemp(join(tmpdir(), "thermoscope-"));
        own = join(scratch, `${files.length}`);
        await pipeline(createReadStream(path), createWriteStream(own));
      }
      files.push(stats.isDirectory() ? listFilesUnder(path) : [diskFile(own, path, false)]);
      if (files.at(-1)?.length === 0) throw new Error(`${path}: the folder is empty`);
    }
    return work(files.flat());
  }
  return withCleanup(run, () => scratch && rmSync(scratch, { recursive: true, force: true }));
}
