// Files and folders that appear whole or not at all, and leave nothing behind.
import { rmSync } from "node:fs";
import onExit from "signal-exit";
import stubborn from "stubborn-fs";

/** The suffix of a file or folder that is still being written. */
export const PARTIAL = ".partial";

/** On Windows, a virus scanner or an indexer may hold a new file for a moment, so this is tried again. */
export const moveIntoPlace = stubborn.retry.renameSync({ timeout: 5000 });

/** Runs `work`, and then `cleanUp`, even where Ctrl+C or another signal ends the process first. */
export async function withCleanup<T>(work: () => Promise<T>, cleanUp: () => unknown): Promise<T> {
  // A process that exits because it has lost its lock must leave the files to the one that took over.
  const forget = onExit((_, signal) => signal && cleanUp());
  try {
    return await work();
  } finally {
    forget();
    cleanUp();
  }
}

/** Has `write` fill a file beside `path`, which then takes its place. */
export function replaceFile(path: string, write: (partial: string) => Promise<void>): Promise<void> {
  const partial = path + PARTIAL;
  return withCleanup(
    () => write(partial).then(() => moveIntoPlace(partial, path)),
    () => rmSync(partial, { force: true }),
  );
}
