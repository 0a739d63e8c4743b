import { on } from "node:events";
import { availableParallelism } from "node:os";
import { sum } from "d3-array";
import type { Scope } from "../../../math/distribution.ts";
import type { PromptEntry } from "../../manifest.ts";
import type { Study } from "../../reader.ts";
import { type TableParts, tabulateTokens } from "../../token-table.ts";
import { MOST_THREADS, startThread } from "./thread.ts";

/** A thread's share at a time, which makes about one batch of rows. */
const TRACES_PER_PART = 48;
/** Fewer traces than this do not repay a thread's start. */
const TRACES_PER_THREAD = 500;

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

function countThreads({ manifest }: Study): number {
  const traces = sum(manifest.prompts, (prompt) => prompt.traces);
  return Math.min(MOST_THREADS, availableParallelism(), Math.floor(traces / TRACES_PER_THREAD));
}

/** The token table of a study in a folder, in order, computed on every core. Threads run only two parts ahead each. */
export async function* tabulateInThreads<Form extends keyof TableParts>(
  study: Study,
  scope: Scope,
  form: Form,
  threads = countThreads(study),
): AsyncGenerator<TableParts[Form]> {
  const { source, manifest } = study;
  const parts = splitPrompts(manifest.prompts);
  if (threads < 2) {
    for (const prompts of parts) yield* await tabulateTokens(study, prompts, scope, form);
    return;
  }
  const module = new URL("token-table.thread.ts", import.meta.url).href;
  const workers = Array.from({ length: threads }, () =>
    startThread({ module, folder: source.name, manifest, scope, form }),
  );
  const replies = workers.map((worker) => on(worker, "message"));
  const ask = (i: number) => i < parts.length && workers[i % threads].postMessage(parts[i]);
  try {
    for (let i = 0; i < 2 * threads; i++) ask(i);
    for (const i of parts.keys()) {
      const [batches] = (await replies[i % threads].next()).value;
      ask(i + 2 * threads);
      yield* batches;
    }
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
