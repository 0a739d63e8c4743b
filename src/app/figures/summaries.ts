import { proxy } from "comlink";
import { useEffect, useState } from "react";
import type { summarizeAt } from "../../analysis/summarize-at.ts";
import { type TraceSummary, type Variant, variantName } from "../../metrics/summary.ts";
import type { Study } from "../../study/reader.ts";
import { errorMessage } from "../../util/errors.ts";
import { studyName } from "../queries.ts";
import { runInWorker, SITE } from "../run-in-worker.ts";

export interface Loaded {
  summaries?: TraceSummary[];
  /** While they are being computed from the logits: how many prompts are done. */
  done?: number;
  error?: string;
}

/** By study, then by stored file's name. */
const kept = new WeakMap<Study, Map<string, TraceSummary[]>>();

const fileName = (variant: Variant, everything: boolean) =>
  `${everything ? "features" : "overview"}-${variantName(variant)}`;

function atHand(study: Study, variant: Variant, everything: boolean): TraceSummary[] | undefined {
  return kept.get(study)?.get(fileName(variant, true)) ?? kept.get(study)?.get(fileName(variant, everything));
}

/**
 * A study's summaries in one variant: the small overview, or with `everything`, every feature. What the study has not
 * stored is computed in a worker.
 */
export async function loadSummaries(
  study: Study,
  variant: Variant,
  signal: AbortSignal,
  { everything = false, report = (_done: number) => {} } = {},
): Promise<TraceSummary[]> {
  const known = atHand(study, variant, everything);
  if (known) return known;
  const stored = await study.stored(fileName(variant, everything));
  const summaries =
    stored ??
    (await runInWorker<typeof summarizeAt, TraceSummary[]>(
      new Worker(new URL("../../../workers/analysis.worker.ts", import.meta.url), { type: "module" }),
      signal,
      (run) => run(studyName(study), SITE, study.manifest, variant, proxy(report)),
    ));
  kept.set(study, (kept.get(study) ?? new Map()).set(fileName(variant, everything || !stored), summaries));
  return summaries;
}

/** The work stops when nobody waits for it. Without a variant, nothing is loaded. */
export function useSummaries(study: Study, variant: Variant | undefined, everything = false): Loaded {
  const { scope, k } = variant ?? {};
  const key = variant && fileName(variant, everything);
  const [state, setState] = useState<Loaded & { key?: string; study?: Study }>({});

  useEffect(() => {
    if (!scope || atHand(study, { scope, k }, everything)) return;
    const controller = new AbortController();
    const update = (loaded: Loaded) => void (controller.signal.aborted || setState({ ...loaded, key, study }));
    loadSummaries(study, { scope, k }, controller.signal, { everything, report: (done) => update({ done }) }).then(
      () => update({}),
      (error) => update({ error: errorMessage(error) }),
    );
    return () => controller.abort();
  }, [study, scope, k, everything, key]);

  const summaries = variant && atHand(study, variant, everything);
  return summaries ? { summaries } : state.key === key && state.study === study ? state : {};
}
