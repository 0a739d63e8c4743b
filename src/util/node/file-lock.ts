import lockfile, { type LockOptions } from "proper-lockfile";

/**
 * Runs `work` while holding the lock at `path`. A killed process's lock lapses within ten seconds. So does a suspended
 * one's, and if another has taken over by the time it wakes, it must write nothing more.
 */
export async function withFileLock<T>(
  path: string,
  retries: LockOptions["retries"],
  work: () => Promise<T>,
): Promise<T> {
  const release = await lockfile.lock(path, {
    realpath: false,
    lockfilePath: path,
    retries,
    onCompromised() {
      console.error(`thermoscope: ${path}: another Thermoscope took over while this one was suspended`);
      process.exit(1);
    },
  });
  try {
    return await work();
  } finally {
    await release();
  }
}
