import { greatest } from "d3-array";
import type { Provenance } from "../../../trace/provenance.ts";
import { samplingByPosition, truncationName } from "../../../trace/sampler.ts";
import type { Prompt } from "../../../trace/trace.ts";
import { type Run, runLength } from "./run.ts";

const OPENING_CHARACTERS = 120;

/** A run that the browser keeps. Its file is the trace JSONL that Save writes, so the one released format holds it too. */
export interface SavedRun {
  version: 1 | 2;
  key: string;
  /** Goes up at every write, so it also shows whether another tab has written. */
  savedAt: number;
  prompt: Prompt;
  provenance: Provenance;
  temperatures: number[];
  supplied: boolean;
  /** This and the next two are absent from runs of version 1. */
  tokens?: number;
  /** The names of the cuts that it used. */
  cuts?: string[];
  /** The first words of its hottest lane. */
  opening?: string;
  /** The run's own `deleted`, for which its file has no place. */
  deleted?: string[];
}

export interface RunStorage {
  list(): Promise<SavedRun[]>;
  read(key: string): Promise<{ saved: SavedRun; file: Blob } | undefined>;
  /** Stores a run only if the `savedAt` under its key is still `expected`. Returns the one that it found there. */
  replace(saved: SavedRun, text: string, expected: number | undefined): Promise<number | undefined>;
  delete(key: string): Promise<void>;
}

/** What tells one run from another in a list. */
export function summarizeRun(run: Run) {
  const { prompt, traces } = run;
  return {
    prompt,
    provenance: traces[0].provenance,
    temperatures: traces.map((trace) => trace.temperature),
    supplied: traces[0].origin === "supplied",
    tokens: runLength(run),
    cuts: [...new Set(traces.flatMap(samplingByPosition).map(truncationName))].filter(Boolean),
    opening: [...(greatest(traces, (trace) => trace.temperature)?.text ?? "")].slice(0, OPENING_CHARACTERS).join(""),
  };
}
