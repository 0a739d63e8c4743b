import { queryOptions } from "@tanstack/react-query";
import { proxy } from "comlink";
import { create } from "zustand";
import type { summarizeAt } from "../../analysis/summarize-at.ts";
import { type TraceSummary, type Variant, variantName } from "../../metrics/summary.ts";
import type { Study } from "../../study/reader.ts";
import { studyKey, studyName } from "../queries.ts";
import { runInWorker, SITE } from "../run-in-worker.ts";

/** The prompts done and in all, for each set of summaries that is being computed from the logits. */
export const useProgress = create<Record<string, { done: number; total: number } | undefined>>(() => ({}));

function computeSummaries(study: Study, variant: Variant, signal: AbortSignal): Promise<TraceSummary[]> {
  const job = JSON.stringify([studyKey(study), variantName(variant)]);
  const total = study.manifest.prompts.length;
  const report = (done: number) => void (signal.aborted || useProgress.setState({ [job]: { done, total } }));
  return runInWorker<typeof summarizeAt, TraceSummary[]>(
    new Worker(new URL("../../../workers/analysis.worker.ts", import.meta.url), { type: "module" }),
    signal,
    (run) => run(studyName(study), SITE, study.manifest, variant, proxy(report)),
  ).finally(() => useProgress.setState({ [job]: undefined }));
}

/**
 * A study's summaries in one variant: the small overview, or every feature. What the study has not stored is computed
 * in a worker, which stops when nobody waits for it.
 */
export function summariesQuery(study: Study, variant: Variant, everyFeature = false) {
  const overview = `overview-${variantName(variant)}`;
  const file = !everyFeature && study.cached?.[overview] ? overview : `features-${variantName(variant)}`;
  return queryOptions({
    queryKey: ["summaries", studyKey(study), file],
    queryFn: async ({ signal }) => (await study.stored(file)) ?? computeSummaries(study, variant, signal),
  });
}
