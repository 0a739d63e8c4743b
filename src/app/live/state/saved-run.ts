import type { Prompt, Provenance } from "../../../trace/trace.ts";

/** A run that the browser keeps. Its file is the trace JSONL that Save writes, so the one released format holds it too. */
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

export interface RunStorage {
  list(): Promise<SavedRun[]>;
  put(saved: SavedRun): Promise<void>;
  delete(key: string): Promise<void>;
}
