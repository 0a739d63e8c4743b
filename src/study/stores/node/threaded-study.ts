import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { TraceSummary, Variant } from "../../../metrics/summary.ts";
import { Study } from "../../reader.ts";
import { openStudyFolder } from "./folder.ts";

/** A thread takes as long to start as about this many traces take to compute. */
const START_IN_TRACES = 200;
const MOST_THREADS = 8;

/** A study in a folder that computes its features on every core. */
export class ThreadedStudy extends Study {
  static async at(folder: string): Promise<Study> {
    const { source, manifest } = await openStudyFolder(folder);
    return new ThreadedStudy(source, manifest);
  }

  override async computeSummaries(variant: Variant, { diagnostics = false } = {}): Promise<TraceSummary[]> {
    const { source, manifest } = this;
    const { length } = manifest.prompts;
    const traces = manifest.prompts.reduce((sum, prompt) => sum + prompt.traces, 0);
    const threads = Math.min(MOST_THREADS, availableParallelism(), Math.ceil(traces / (3 * START_IN_TRACES)));
    if (threads < 2) return super.computeSummaries(variant, { diagnostics });

    // This thread is running already, so it takes the first share and what the others lose in starting.
    const share = Math.floor((length * (1 - START_IN_TRACES / traces)) / threads);
    const own = length - share * (threads - 1);
    const part = (start: number, end: number) => ({ ...manifest, prompts: manifest.prompts.slice(start, end) });
    const module = new URL("summarize.thread.ts", import.meta.url).href;
    const workers = Array.from({ length: threads - 1 }, (_, i) => {
      const workerData = {
        module,
        folder: source.name,
        variant,
        diagnostics,
        manifest: part(own + i * share, own + (i + 1) * share),
      };
      return new Worker(new URL("../../../../bin/thread.js", import.meta.url), { workerData, execArgv: [] });
    });
    const parts = [
      new Study(source, part(0, own)).computeSummaries(variant, { diagnostics }),
      ...workers.map(async (worker): Promise<TraceSummary[]> => (await once(worker, "message"))[0]),
    ];
    return (await Promise.all(parts).finally(() => workers.map((worker) => worker.terminate()))).flat();
  }
}
