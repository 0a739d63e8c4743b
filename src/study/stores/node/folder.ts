import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { access, constants as fileModes, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { constants, gzipSync } from "node:zlib";
import { addErrorContext, withErrorContext } from "../../../util/errors.ts";
import { moveIntoPlace, PARTIAL, replaceFile, withCleanup } from "../../../util/node/atomic-files.ts";
import { withFileLock } from "../../../util/node/file-lock.ts";
import { JOURNAL_FILE, MANIFEST_FILE } from "../../manifest.ts";
import { runInThreads } from "../../node/threads.ts";
import { Study } from "../../reader.ts";
import type { StudyStore } from "../../store.ts";

/** It lies inside the study, whose parent folder may not be writable, as with a container's volume. */
const LOCK = ".lock";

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
    write: (path, bytes) =>
      withErrorContext(join(name, path), async () => {
        await mkdir(dirname(join(folder, path)), { recursive: true });
        await replaceFile(join(folder, path), (partial) => writeFile(partial, bytes, { flush: true }));
      }),
    remove: (path) => rm(join(folder, path), { force: true }),
    gzip,
    measureInThreads: (study) => runInThreads(study, "measurePrompts", []),
  };
}

const noted = new Set<string>();

/** Says, once for each folder, that a study has traces which only a capture can see. */
export function noteJournal(folder: string): void {
  if (noted.has(folder) || !existsSync(join(folder, JOURNAL_FILE))) return;
  noted.add(folder);
  console.error(
    `${folder}: its latest traces are left out, since its capture has not ended. If that was killed, run it again.`,
  );
}

export function openStudyFolder(folder: string): Promise<Study> {
  noteJournal(folder);
  return Study.open(folderStore(folder));
}

/** Runs `work` while no other Thermoscope writes to `folder`. If that is new, and stays empty, it is removed again. */
export async function withStudyLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const isNew = !existsSync(folder);
  // The lock would be tried again for any error, and this one does not pass.
  await mkdir(folder, { recursive: true })
    .then(() => access(folder, fileModes.W_OK))
    .catch((error) => Promise.reject(addErrorContext(`${folder}: it cannot be written to`, error)));
  function removeIfUnused(): void {
    if (isNew && isVacant(folder)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
  const retries = { retries: 24, minTimeout: 500, maxTimeout: 500 };
  return withFileLock(join(folder, LOCK), retries, () => withCleanup(work, removeIfUnused)).catch(
    (error: NodeJS.ErrnoException) => {
      throw error.code === "ELOCKED" ? new Error(`${folder}: another Thermoscope is writing to it`) : error;
    },
  );
}

/** Whether nothing is there, or only an empty folder. */
export function isVacant(folder: string): boolean {
  if (!existsSync(folder)) return true;
  return statSync(folder).isDirectory() && readdirSync(folder).every((name) => name === PARTIAL || name === LOCK);
}

function checkVacant(folder: string): void {
  if (!isVacant(folder)) throw new Error(`${folder}: it already exists and is not empty; choose another folder`);
}

/** Fills a new folder under a hidden name, and moves it into place only when it is whole. */
export async function createFolder<T>(folder: string, fill: (store: StudyStore) => Promise<T>): Promise<T> {
  checkVacant(folder);
  // An empty folder may be the current one, a link or a mount, so it is filled and not replaced.
  const exists = existsSync(folder);
  const staging = exists ? join(folder, PARTIAL) : join(dirname(resolve(folder)), `.${basename(folder)}${PARTIAL}`);
  const removeStaging = () => rmSync(staging, { recursive: true, force: true, maxRetries: 3 });
  removeStaging();
  return withCleanup(async () => {
    const result = await fill(folderStore(staging, folder));
    const manifestLast = readdirSync(staging).sort((a, b) => Number(a === MANIFEST_FILE) - Number(b === MANIFEST_FILE));
    if (exists) for (const name of manifestLast) moveIntoPlace(join(staging, name), join(folder, name));
    else moveIntoPlace(staging, folder);
    return result;
  }, removeStaging);
}

export const createLockedFolder: typeof createFolder = async (folder, fill) => {
  checkVacant(folder);
  return withStudyLock(folder, () => createFolder(folder, fill));
};
