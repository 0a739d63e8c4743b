import { useEffect, useMemo, useState } from "react";
import type { Analysis } from "../../analysis/analysis.ts";
import { type Variant, variantName } from "../../metrics/summary.ts";
import type { Manifest } from "../../study/manifest.ts";
import { castOn, newRankings, studyRankings } from "../../study/rankings.ts";
import { errorMessage } from "../../util/errors.ts";
import { queryClient, studyQuery } from "../queries.ts";
import { useBallots } from "../rate/ballots.ts";
import { byFamily } from "./analyses.ts";
import { loadSummaries } from "./summaries.ts";

interface Other {
  name: string;
  manifest: Manifest;
  analyzeFamily(family: string): Analysis;
}

async function load(name: string, wanted: Variant, orHead: boolean, signal: AbortSignal): Promise<Other> {
  const study = await queryClient.query(studyQuery(name));
  const isLacking = wanted.scope === "full" && study.lacksTail();
  if (isLacking && !orHead) throw new Error("it has no tail, so only the head scope exists");
  const variant: Variant = isLacking ? { scope: "head" } : wanted;
  const summaries = await loadSummaries(study, variant, signal);
  const stored = await studyRankings(study, summaries);
  const rankings = [...stored, ...newRankings(stored, castOn(useBallots.getState().rows, summaries))];
  const { manifest } = study;
  const own = variantName(variant);
  const input = { temperatures: manifest.temperatures, variant: own, summaries: new Map([[own, summaries]]), rankings };
  return { name, manifest, analyzeFamily: byFamily(manifest, input) };
}

/** The analyses of studies by name, for figures that set several side by side. Undefined while they load. With `orHead`,
 * one that has no tail comes in the head scope. */
export function useOtherStudies(names: string[], { scope, k }: Variant, family: string, orHead = false) {
  const key = JSON.stringify([names, scope, k]);
  const [loaded, setLoaded] = useState<{ key: string; others: Other[]; errors: string[] }>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for them all
  useEffect(() => {
    const controller = new AbortController();
    Promise.allSettled(names.map((name) => load(name, { scope, k }, orHead, controller.signal))).then((results) => {
      const others = results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
      const errors = results.flatMap((result, i) =>
        result.status === "rejected" ? `${names[i]}: ${errorMessage(result.reason)}` : [],
      );
      if (!controller.signal.aborted) setLoaded({ key, others, errors });
    });
    return () => controller.abort();
  }, [key]);

  return useMemo(() => {
    if (loaded?.key !== key) return undefined;
    const studies = loaded.others.map(({ name, manifest, analyzeFamily }) => ({
      name,
      manifest,
      analysis: analyzeFamily(family),
    }));
    return { studies, errors: loaded.errors };
  }, [loaded, key, family]);
}
