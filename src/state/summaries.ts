import { proxy, wrap } from "comlink";
import { useEffect, useState } from "react";
import { messageOf } from "../core/errors.ts";
import type { Study } from "../study/reader.ts";
import type { summarizeAt } from "../study/summarize-at.ts";
import { type TraceSummary, type Variant, variantName } from "../study/summary.ts";

export interface Loaded {
  summaries?: TraceSummary[];
  /** While they are being computed from the logits: how many prompts are done. */
  done?: number;
  error?: string;
}

/** By study, then by stored file's name. */
const kept = new WeakMap<Study, Map<string, TraceSummary[]>>();

function inWorker(study: Study, variant: Variant, signal: AbortSignal, report: (done: number) => void) {
  const worker = new Worker(new URL("../../workers/analysis.worker.ts", import.meta.url), { type: "module" });
  const url = new URL(study.source.name, document.baseURI).href;
  return new Promise<TraceSummary[]>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.addEventListener("error", (event) => reject(new Error(event.message || "the worker could not start")));
    wrap<typeof summarizeAt>(worker)(url, study.manifest, variant, proxy(report)).then(resolve, reject);
  }).finally(() => worker.terminate());
}

/**
 * A study's summaries in one variant: the small overview, or with `everything`, every feature. What the study has not
 * stored is computed in a worker, which stops when nobody waits for it. Without a variant, nothing is loaded.
 */
export function useSummaries(study: Study, variant: Variant | undefined, everything = false): Loaded {
  const { scope, k } = variant ?? {};
  const name = variant && variantName(variant);
  const key = `${everything ? "features" : "overview"}-${name}`;
  const [state, setState] = useState<Loaded & { key?: string; study?: Study }>({});
  const files = kept.get(study) ?? new Map<string, TraceSummary[]>();
  kept.set(study, files);

  useEffect(() => {
    if (!scope || files.has(key) || files.has(`features-${name}`)) return;
    const controller = new AbortController();
    const { signal } = controller;
    const update = (loaded: Loaded) => signal.aborted || setState({ ...loaded, key, study });
    (async () => {
      const stored = await study.stored(key);
      signal.throwIfAborted();
      if (stored) files.set(key, stored);
      else files.set(`features-${name}`, await inWorker(study, { scope, k }, signal, (done) => update({ done })));
      update({});
    })().catch((error) => update({ error: messageOf(error) }));
    return () => controller.abort();
  }, [study, files, scope, k, name, key]);

  const summaries = files.get(`features-${name}`) ?? files.get(key);
  return summaries ? { summaries } : state.key === key && state.study === study ? state : {};
}
