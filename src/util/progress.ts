/** How far a long task has come, in bytes. */
export interface ByteProgress {
  stage: "download" | "convert" | "load";
  done: number;
  total: number;
}

/** The traces that have been read so far, and then the prompts whose features have been computed. */
export type ImportProgress = { traces: number } | { done: number; total: number };
