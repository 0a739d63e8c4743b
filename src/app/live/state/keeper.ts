// Keeps runs in the browser as they change. It never writes over what another tab has added, or over a deletion.
import { errorMessage } from "../../../util/errors.ts";
import type { Environment } from "./environment.ts";
import { newKey, type Run, renameRun, shortId } from "./run.ts";
import { readRunFile, writeRunFile } from "./run-file.ts";
import { summarizeRun } from "./saved-run.ts";
import { addWarning, type LiveStore } from "./state.ts";

/** Long enough that stepping through tokens does not write the run at each. */
const KEEP_AFTER_MS = 400;

const COPIED = "Another tab has changed this run too, so Runs now has both versions.";
const DELETED = "This run was deleted from Runs, so it is no longer kept. It can still be saved as a file.";

/** Where a run of this tab is stored. */
interface Place {
  key: string;
  /** As this tab last read or wrote it. */
  savedAt?: number;
  /** A copy has ids of its own, so that its file imports together with the original's. */
  promptId?: string;
}

export type Keeper = ReturnType<typeof createKeeper>;

export function createKeeper({ setState }: LiveStore, { storage, clock }: Environment) {
  /** The latest wish for each run. An older one that is still being spelt out gives way. */
  const wanted = new Map<string, Run>();
  const places = new Map<string | undefined, Place>();
  let writing: Promise<unknown> = Promise.resolve();
  const breathe = () => clock.sleep(0);

  async function list(): Promise<void> {
    const runs = await storage.list().catch(() => []);
    setState({ savedRuns: runs.sort((a, b) => b.savedAt - a.savedAt) });
  }

  function asStored(run: Run): Run {
    const promptId = places.get(run.key)?.promptId;
    return promptId ? renameRun(run, promptId) : run;
  }

  async function write(key: string, run: Run): Promise<void> {
    if (wanted.get(key) !== run) return;
    const place = places.get(key) ?? { key };
    const stored = asStored(run);
    const savedAt = Math.max(Date.now(), (place.savedAt ?? 0) + 1);
    const saved = { version: 2 as const, key: place.key, savedAt, deleted: stored.deleted, ...summarizeRun(stored) };
    const found = await storage.replace(saved, await writeRunFile(stored), place.savedAt);
    if (found === place.savedAt) places.set(key, { ...place, savedAt });
    else if (found === undefined) setState({ runWarning: { key, text: DELETED } });
    else {
      places.set(key, { key: newKey(), promptId: `${run.prompt.id}-${shortId()}` });
      setState({ runWarning: { key, text: COPIED } });
      return write(key, run);
    }
    if (wanted.get(key) === run) wanted.delete(key);
    await list();
  }

  /** Writes go one at a time, so that each knows what the one before left. */
  function keep(key: string, run: Run): void {
    writing = writing
      .then(() => write(key, run))
      .catch((error) => {
        const cause = errorMessage(error);
        setState(addWarning(`This browser could not keep the run: ${cause}. Save it as a file, or delete other runs.`));
      });
  }

  async function keepSoon(run: Run): Promise<void> {
    const { key } = run;
    if (!key) return;
    wanted.set(key, run);
    await clock.sleep(KEEP_AFTER_MS);
    // Its lines are remembered, so they are spelt out here, where the page can draw between them.
    if (wanted.get(key) === run) await writeRunFile(run, breathe);
    keep(key, run);
  }

  async function flush(): Promise<void> {
    for (const [key, run] of wanted) keep(key, run);
    await writing;
  }

  /** What is stored under a key now, which may be newer than any list on screen. */
  async function read(key: string) {
    await flush();
    const stored = await storage.read(key);
    if (stored) return stored;
    await list();
    throw new Error("The run has been deleted in another tab.");
  }

  async function open(storedKey: string): Promise<Run> {
    const { saved, file } = await read(storedKey);
    const key = newKey();
    places.set(key, { key: storedKey, savedAt: saved.savedAt });
    return { ...(await readRunFile(file, key, breathe)), deleted: saved.deleted };
  }

  async function remove(key: string): Promise<void> {
    await flush();
    await storage.delete(key);
    await list();
  }

  const nameFile = (promptId: string, parts: BlobPart[]) =>
    new File(parts, `thermoscope-${promptId}.jsonl`, { type: "application/x-ndjson" });

  async function exportRun(run: Run): Promise<File> {
    await flush();
    const stored = asStored(run);
    return nameFile(stored.prompt.id, [await writeRunFile(stored)]);
  }

  async function exportSaved(key: string): Promise<File> {
    const { saved, file } = await read(key);
    return nameFile(saved.prompt.id, [file]);
  }

  return { list, keepSoon, flush, open, remove, exportRun, exportSaved };
}
