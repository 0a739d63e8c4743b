// Shares a job on a study's logits among the cores.
import { on } from "node:events";
import { availableParallelism } from "node:os";
import { sum } from "d3-array";
import type { TraceSummary } from "../../metrics/summary.ts";
import { startThread } from "../../util/node/thread.ts";
import { type Manifest, type PromptEntry, tracesFile } from "../manifest.ts";
import type { Study } from "../reader.ts";
import { readChecked, type StudySource } from "../store.ts";
import type { computeSummaries } from "../summaries.ts";
import { JOBS, type JobName, type JobResult, type JobSettings } from "./jobs.ts";

const MOST_THREADS = 8;
/** Fewer traces than this do not repay a thread's start. */
const TRACES_PER_THREAD = 200;
/** A thread's share at a time, which makes about one batch of the token table. */
const TRACES_PER_PART = 48;
/** A thread holds no more parts than this, so memory does not grow with the study. */
const PARTS_AHEAD = 2;

/** What a thread is told when it starts. `name` is the study's. */
export interface Order<Name extends JobName> {
  job: Name;
  settings: JobSettings<Name>;
  name: string;
  manifest: Manifest;
}

/** Some prompts, with their trace files by path. Threads read nothing themselves, so the study may lie anywhere. */
export interface Part {
  prompts: PromptEntry[];
  files: Map<string, Uint8Array>;
}

function splitPrompts(prompts: PromptEntry[]): PromptEntry[][] {
  const parts: PromptEntry[][] = [];
  let filled = TRACES_PER_PART;
  for (const prompt of prompts) {
    if (filled >= TRACES_PER_PART) {
      parts.push([]);
      filled = 0;
    }
    parts[parts.length - 1].push(prompt);
    filled += prompt.traces;
  }
  return parts;
}

/** The thread checks the files' hashes. */
async function readPart(source: StudySource, prompts: PromptEntry[]): Promise<Part> {
  const paths = prompts.map(({ hash }) => tracesFile(hash));
  const files = paths.map((path) => readChecked(source, path, undefined, (bytes) => [path, bytes] as const));
  return { prompts, files: new Map(await Promise.all(files)) };
}

function countThreads({ prompts }: Manifest): number {
  const traces = sum(prompts, (prompt) => prompt.traces);
  return Math.min(MOST_THREADS, availableParallelism(), prompts.length, Math.floor(traces / TRACES_PER_THREAD));
}

/** Yields what the job would, in the same order. */
export async function* runInThreads<Name extends JobName>(
  study: Study,
  job: Name,
  settings: JobSettings<Name>,
  threads = countThreads(study.manifest),
): AsyncGenerator<JobResult<Name>> {
  if (threads < 2) return yield* JOBS[job](study, ...settings);
  const { source, manifest } = study;
  const parts = splitPrompts(manifest.prompts);
  const order: Order<Name> = { job, settings, name: source.name, manifest: { ...manifest, prompts: [] } };
  const workers = Array.from({ length: threads }, () => startThread(new URL("job.thread.ts", import.meta.url), order));
  const replies = workers.map((worker) => on(worker, "message"));
  async function send(i: number): Promise<void> {
    if (i < parts.length) workers[i % threads].postMessage(await readPart(source, parts[i]));
  }
  try {
    for (let i = 0; i < PARTS_AHEAD * threads; i++) await send(i);
    for (const i of parts.keys()) {
      const [results] = (await replies[i % threads].next()).value;
      await send(i + PARTS_AHEAD * threads);
      yield* results;
    }
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}

export const summarizeInThreads: typeof computeSummaries = async (study, variant, { diagnostics } = {}) => {
  const summaries: TraceSummary[] = [];
  for await (const own of runInThreads(study, "summarizePrompts", [variant, diagnostics])) summaries.push(...own);
  return summaries;
};
