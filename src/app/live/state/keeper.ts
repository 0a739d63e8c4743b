// Keeps runs in the browser as they change.
import { errorMessage } from "../../../util/errors.ts";
import type { Environment } from "./environment.ts";
import type { Run } from "./run.ts";
import { writeRunFile } from "./run-file.ts";
import { addWarning, type LiveStore } from "./state.ts";

/** Long enough that stepping through tokens does not write the run at each. */
const KEEP_AFTER_MS = 400;

export type Keeper = ReturnType<typeof createKeeper>;

export function createKeeper({ setState }: LiveStore, { storage, clock }: Environment) {
  /** The latest wish for each key. An older one that is still being spelt out gives way. */
  const wanted = new Map<string, Run>();

  async function list(): Promise<void> {
    const runs = await storage.list().catch(() => []);
    setState({ savedRuns: runs.sort((a, b) => b.savedAt - a.savedAt) });
  }

  async function keep(key: string, run: Run, breathe?: () => Promise<void>): Promise<void> {
    try {
      const file = wanted.get(key) === run && (await writeRunFile(run, breathe));
      if (!file || wanted.get(key) !== run) return;
      const [{ provenance, origin }] = run.traces;
      const temperatures = run.traces.map((trace) => trace.temperature);
      const summary = { prompt: run.prompt, provenance, temperatures, supplied: origin === "supplied" };
      await storage.put({ version: 1, key, savedAt: Date.now(), ...summary, file });
      if (wanted.get(key) === run) wanted.delete(key);
      await list();
    } catch (error) {
      const cause = errorMessage(error);
      setState(addWarning(`This browser could not keep the run: ${cause}. Save it as a file, or delete other runs.`));
    }
  }

  function keepSoon(run: Run): void {
    const { key } = run;
    if (!key) return;
    wanted.set(key, run);
    clock.sleep(KEEP_AFTER_MS).then(() => keep(key, run, () => clock.sleep(0)));
  }

  async function remove(key: string): Promise<void> {
    wanted.delete(key);
    await storage.delete(key);
    await list();
  }

  return { list, keepSoon, remove, flush: () => Promise.all([...wanted].map(([key, run]) => keep(key, run))) };
}
