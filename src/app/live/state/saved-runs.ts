// Runs that the browser keeps. Each is the trace JSONL that Save writes, so the one released format holds them too.
import { createStore, del, set, values } from "idb-keyval";
import { create } from "zustand";
import { parseRecord } from "../../../importers/records.ts";
import { readTraceJson } from "../../../importers/trace-jsonl/read.ts";
import { traceLine } from "../../../importers/trace-jsonl/write.ts";
import type { Vocabulary } from "../../../trace/text.ts";
import type { Prompt, Provenance, Trace } from "../../../trace/trace.ts";
import { errorMessage, quote, withErrorContext } from "../../../util/errors.ts";
import { readChunks, readLines } from "../../../util/lines.ts";
import { MOST_TRACES, type Run } from "./run.ts";
import { warn } from "./store.ts";

/** Long enough that stepping through tokens does not write the run at each. */
const KEEP_AFTER_MS = 400;
/** Far above twelve traces of 300 tokens. */
const MOST_FILE_BYTES = 100e6;

export interface SavedRun {
  version: 1;
  key: string;
  savedAt: number;
  prompt: Prompt;
  provenance: Provenance;
  temperatures: number[];
  supplied: boolean;
  file: Blob;
}

const store = createStore("thermoscope-runs", "runs");

/** Newest first. */
export const useSavedRuns = create<SavedRun[]>(() => []);

export async function listRuns(): Promise<void> {
  const runs = await values<SavedRun>(store).catch(() => []);
  useSavedRuns.setState(
    runs.sort((a, b) => b.savedAt - a.savedAt),
    true,
  );
}

/** Lets the page draw between two pieces of work. */
const breathe = () => new Promise((resolve) => setTimeout(resolve));
const lines = new WeakMap<Trace, Blob>();

export async function writeRunFile({ prompt, traces, vocabulary }: Run, hurry = false): Promise<Blob> {
  const parts = [];
  for (const trace of traces) {
    if (!lines.has(trace) && !hurry) await breathe();
    const line = lines.get(trace) ?? new Blob([traceLine(prompt, trace, vocabulary)]);
    lines.set(trace, line);
    parts.push(line);
  }
  return new Blob(parts, { type: "application/x-ndjson" });
}

/** The latest wish for each key. An older one that is still being spelt out gives way. */
const wanted = new Map<string, Run>();

export function keepSoon(run: Run, delay = KEEP_AFTER_MS): void {
  const { key, prompt, traces } = run;
  if (!key) return;
  wanted.set(key, run);
  async function keep(key: string) {
    const file = wanted.get(key) === run && (await writeRunFile(run, delay === 0));
    if (!file || wanted.get(key) !== run) return;
    const [{ provenance, origin }] = traces;
    const temperatures = traces.map((trace) => trace.temperature);
    const saved: SavedRun = {
      version: 1,
      key,
      savedAt: Date.now(),
      prompt,
      provenance,
      temperatures,
      supplied: origin === "supplied",
      file,
    };
    await set(key, saved, store);
    if (wanted.get(key) === run) wanted.delete(key);
    await listRuns();
  }
  const attempt = () =>
    keep(key).catch((error) => {
      warn(`This browser could not keep the run: ${errorMessage(error)}. Save it as a file, or delete other runs.`);
    });
  if (delay) setTimeout(attempt, delay);
  else attempt();
}

addEventListener("visibilitychange", () => {
  if (document.hidden) for (const run of [...wanted.values()]) keepSoon(run, 0);
});

export async function deleteRun(key: string): Promise<void> {
  wanted.delete(key);
  await del(key, store);
  await listRuns();
}

/** Reads the trace JSONL of one prompt. */
export async function readRun(file: Blob, key: string): Promise<Run> {
  const tooMuch = "; a larger file opens as a study, from the Study menu in Explore";
  if (file.size > MOST_FILE_BYTES) throw new Error(`a run may take up to 100 MB${tooMuch}`);
  const vocabulary: Vocabulary = new Map();
  const traces: Trace[] = [];
  let prompt: Prompt | undefined;
  for await (const { number, text } of readLines(readChunks(file.stream()))) {
    withErrorContext(`line ${number}`, () => {
      const line = readTraceJson(parseRecord(text), { vocabulary });
      if (prompt && line.prompt.id !== prompt.id)
        throw new Error(`a run has one prompt, and this is a second${tooMuch}`);
      if (traces.some(({ id }) => id === line.trace.id)) throw new Error(`duplicate trace ${quote(line.trace.id)}`);
      if (traces.push(line.trace) > MOST_TRACES) throw new Error(`a run has up to ${MOST_TRACES} traces${tooMuch}`);
      prompt = prompt?.text ? prompt : line.prompt;
    });
    await breathe();
  }
  if (!prompt) throw new Error("the file holds no trace");
  return { key, prompt, traces, vocabulary };
}
