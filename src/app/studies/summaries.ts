import { queryOptions } from "@tanstack/react-query";
import { proxy, type Remote } from "comlink";
import { create } from "zustand";
import type { logitReader, StudyAddress } from "../../analysis/logit-reader.ts";
import { type Variant, variantName } from "../../metrics/summary.ts";
import type { Study } from "../../study/reader.ts";
import { studyKey, studyName } from "../queries.ts";
import { runInWorker, SITE } from "../run-in-worker.ts";

/** The prompts done and in all, for each job that is reading the logits. */
export const useProgress = create<Record<string, { done: number; total: number } | undefined>>(() => ({}));

type Job<Result> = (
  reader: Remote<typeof logitReader>,
  address: StudyAddress,
  report: (done: number) => void,
) => Promise<Result>;

function readLogits<Result>(study: Study, what: string, signal: AbortSignal, job: Job<Result>): Promise<Result> {
  const { manifest } = study;
  const key = JSON.stringify([studyKey(study), what]);
  const total = manifest.prompts.length;
  const report = (done: number) => void (signal.aborted || useProgress.setState({ [key]: { done, total } }));
  return runInWorker<typeof logitReader, Result>(
    new Worker(new URL("../../../workers/analysis.worker.ts", import.meta.url), { type: "module" }),
    signal,
    (reader) => job(reader, { name: studyName(study), base: SITE, manifest }, proxy(report)),
  ).finally(() => useProgress.setState({ [key]: undefined }));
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
    queryFn: async ({ signal }) =>
      (await study.stored(file)) ??
      readLogits(study, file, signal, (reader, address, report) => reader.summarize(address, variant, report)),
  });
}

/** The entropy at every token of a study, likewise. */
export const entropiesQuery = (study: Study) =>
  queryOptions({
    queryKey: ["entropies", studyKey(study)],
    queryFn: async ({ signal }) =>
      (await study.storedEntropies()) ??
      readLogits(study, "entropies", signal, (reader, address, report) => reader.measureEntropies(address, report)),
  });
