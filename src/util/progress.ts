/** How far a long task has come, in bytes. A stage that has nothing to count has a total of 0. */
export interface ByteProgress {
  stage: "download" | "convert" | "load" | "check" | "compare";
  done: number;
  total: number;
}

/** The traces that have been read so far, and then the prompts whose features have been computed. */
export type ImportProgress = { traces: number } | { done: number; total: number };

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
