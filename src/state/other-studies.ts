import { useEffect, useMemo, useState } from "react";
import { messageOf } from "../core/errors.ts";
import { Analysis } from "../study/analysis.ts";
import { castOn, newRankings, type Ranking, studyRankings } from "../study/rankings.ts";
import type { Study } from "../study/reader.ts";
import { type TraceSummary, type Variant, variantName } from "../study/summary.ts";
import { useBallots } from "./ballots.ts";
import { nameOf, studyNamed, useStudy } from "./study.ts";
import { loadSummaries } from "./summaries.ts";

interface Other {
  name: string;
  study: Study;
  summaries: TraceSummary[];
  rankings: Ranking[];
}

async function load(name: string, variant: Variant, signal: AbortSignal): Promise<Other> {
  const { study: open } = useStudy.getState();
  const study = open && nameOf(open) === name ? open : await studyNamed(name);
  if (variant.scope === "full" && study.lacksTail()) throw new Error("it has no tail, so only the head scope exists");
  const summaries = await loadSummaries(study, variant, signal);
  const stored = await studyRankings(study, summaries);
  const rankings = [...stored, ...newRankings(stored, castOn(useBallots.getState().rows, summaries))];
  return { name, study, summaries, rankings };
}

/** The analyses of studies by name, for figures that set several side by side. Undefined while they load. */
export function useOtherStudies(names: string[], { scope, k }: Variant, family: string) {
  const key = JSON.stringify([names, scope, k]);
  const [loaded, setLoaded] = useState<{ key: string; others: Other[]; errors: string[] }>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for them all
  useEffect(() => {
    const controller = new AbortController();
    Promise.allSettled(names.map((name) => load(name, { scope, k }, controller.signal))).then((results) => {
      const others = results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
      const errors = results.flatMap((result, i) =>
        result.status === "rejected" ? `${names[i]}: ${messageOf(result.reason)}` : [],
      );
      if (!controller.signal.aborted) setLoaded({ key, others, errors });
    });
    return () => controller.abort();
  }, [key]);

  return useMemo(() => {
    if (loaded?.key !== key) return undefined;
    const variant = variantName({ scope, k });
    const studies = loaded.others.map(({ name, study: { manifest }, summaries, rankings }) => ({
      name,
      manifest,
      analysis: new Analysis({
        temperatures: manifest.temperatures,
        prompts: manifest.prompts.filter((prompt) => !family || prompt.family === family).map(({ id }) => id),
        variant,
        summaries: new Map([[variant, summaries]]),
        rankings,
      }),
    }));
    return { studies, errors: loaded.errors };
  }, [loaded, key, scope, k, family]);
}
