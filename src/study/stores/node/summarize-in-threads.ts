import { once } from "node:events";
import { availableParallelism } from "node:os";
import type { TraceSummary } from "../../../metrics/summary.ts";
import { Study } from "../../reader.ts";
import { computeSummaries } from "../../summaries.ts";
import { MOST_THREADS, startThread } from "./thread.ts";

/** A thread takes as long to start as about this many traces take to compute. */
const START_IN_TRACES = 200;

/** Computes the summaries of a study in a folder on every core. */
export const summarizeInThreads: typeof computeSummaries = async (study, variant, { diagnostics } = {}) => {
  const { source, manifest } = study;
  const { length } = manifest.prompts;
  const traces = manifest.prompts.reduce((sum, prompt) => sum + prompt.traces, 0);
  const threads = Math.min(MOST_THREADS, availableParallelism(), Math.ceil(traces / (3 * START_IN_TRACES)));
  if (threads < 2) return computeSummaries(study, variant, { diagnostics });

  // This thread is running already, so it takes the first share and what the others lose in starting.
  const share = Math.floor((length * (1 - START_IN_TRACES / traces)) / threads);
  const own = length - share * (threads - 1);
  const part = (start: number, end: number) => ({ ...manifest, prompts: manifest.prompts.slice(start, end) });
  const module = new URL("summarize.thread.ts", import.meta.url).href;
  const workers = Array.from({ length: threads - 1 }, (_, i) => {
    const start = own + i * share;
    return startThread({ module, folder: source.name, variant, diagnostics, manifest: part(start, start + share) });
  });
  const parts = [
    computeSummaries(new Study(source, part(0, own)), variant, { diagnostics }),
    ...workers.map(async (worker): Promise<TraceSummary[]> => (await once(worker, "message"))[0]),
  ];
  return (await Promise.all(parts).finally(() => workers.map((worker) => worker.terminate()))).flat();
};
