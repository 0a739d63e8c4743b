import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { constants, gzipSync } from "node:zlib";
import { withFileLock } from "../../../util/node/file-lock.ts";
import { MANIFEST_FILE } from "../../manifest.ts";
import { Study } from "../../reader.ts";
import type { StudyStore } from "../../store.ts";

/** The suffix of a file or folder that is still being written. */
export const PARTIAL = ".partial";

/** The gaps between logits hardly repeat, so for them a search for repeats costs a tenth more room than none. */
function gzip(bytes: Uint8Array): Uint8Array {
  const [usual, plain] = [gzipSync(bytes), gzipSync(bytes, { strategy: constants.Z_HUFFMAN_ONLY, memLevel: 7 })];
  return plain.length < usual.length ? plain : usual;
}

export function folderStore(folder: string, name = folder): StudyStore {
  return {
    name: name.replace(/[\\/]+$/, ""),
    read: (path) =>
      readFile(join(folder, path)).catch((error: NodeJS.ErrnoException) => {
        if (error.code === "ENOENT" || error.code === "ENOTDIR") return undefined;
        throw error;
      }),
    async write(path, bytes) {
      const target = join(folder, path);
      await mkdir(dirname(target), { recursive: true });
      await writeFile(target + PARTIAL, bytes, { flush: true });
      await rename(target + PARTIAL, target);
    },
    remove: (path) => rm(join(folder, path), { force: true }),
    gzip,
  };
}

export function openStudyFolder(folder: string): Promise<Study> {
  return Study.open(folderStore(folder));
}

/** A hidden name beside `folder`, the same by whichever path or link the folder is reached. */
function hiddenSibling(folder: string, suffix: string): string {
  const path = existsSync(folder) ? realpathSync(folder) : resolve(folder);
  return join(dirname(path), `.${basename(path)}${suffix}`);
}

/** Runs `work` while no other Thermoscope writes to `folder`. */
export async function withStudyLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  await mkdir(dirname(resolve(folder)), { recursive: true });
  const retries = { retries: 24, minTimeout: 500, maxTimeout: 500 };
  return withFileLock(hiddenSibling(folder, ".lock"), retries, work).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ELOCKED" ? new Error(`${folder}: another Thermoscope is writing to it`) : error;
  });
}

/** Whether nothing is there, or only an empty folder. */
export function isVacant(folder: string): boolean {
  return (
    !existsSync(folder) || (statSync(folder).isDirectory() && readdirSync(folder).every((name) => name === PARTIAL))
  );
}

/** Fills a new folder under a hidden name, and moves it into place only when it is whole. */
export async function createFolder<T>(folder: string, fill: (store: StudyStore) => Promise<T>): Promise<T> {
  if (!isVacant(folder)) throw new Error(`${folder}: it already exists and is not empty; choose another folder`);
  // An empty folder may be the current one, a link or a mount, so it is filled and not replaced.
  const exists = existsSync(folder);
  const staging = exists ? join(folder, PARTIAL) : hiddenSibling(folder, PARTIAL);
  await rm(staging, { recursive: true, force: true });
  try {
    const result = await fill(folderStore(staging, folder));
    const manifestLast = readdirSync(staging).sort((a, b) => Number(a === MANIFEST_FILE) - Number(b === MANIFEST_FILE));
    if (exists) for (const name of manifestLast) await rename(join(staging, name), join(folder, name));
    else await rename(staging, folder);
    return result;
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

export const createLockedFolder: typeof createFolder = (folder, fill) =>
  withStudyLock(folder, () => createFolder(folder, fill));
