import { count, plural } from "./format.ts";

/** How far a long task has come, in bytes. A stage that has nothing to count has a total of 0. */
export interface ByteProgress {
  stage: "download" | "convert" | "load" | "check" | "compare";
  done: number;
  total: number;
}

/** The records that have had a first look, then the traces that are read, and then the prompts that have their features. */
export type ImportProgress = { surveyed: number } | { traces: number } | { done: number; total: number };

export function describeImport(progress: ImportProgress): string {
  if ("surveyed" in progress) return `Looked through ${plural(progress.surveyed, "record")}`;
  if ("traces" in progress) return `Read ${plural(progress.traces, "trace")}`;
  return `Computing features: ${count(progress.done)} of ${plural(progress.total, "prompt")}`;
}

const INTERVAL_MS = 100;

/** Passes on at most ten reports a second, and drops those in between. */
export function thinReports<Progress>(report: (progress: Progress) => void): (progress: Progress) => void {
  let reportedAt = 0;
  return (progress) => {
    if (performance.now() - reportedAt < INTERVAL_MS) return;
    reportedAt = performance.now();
    report(progress);
  };
}
