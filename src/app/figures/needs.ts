// Loads what the figures need.
import { type UseQueryResult, useQueries } from "@tanstack/react-query";
import { useMemo } from "react";
import { chosenFeature } from "../../figures/context.ts";
import type { Need } from "../../figures/figures.ts";
import { CONTROL_IDS } from "../../metrics/columns.ts";
import { OVERVIEW_FEATURES, STORED_VARIANTS, type Variant, variantName } from "../../metrics/summary.ts";
import { isSweep } from "../../study/listing.ts";
import { castOn, newRankings } from "../../study/rankings.ts";
import type { Study } from "../../study/reader.ts";
import { shortHash } from "../../util/hash.ts";
import { useView } from "../navigation.ts";
import { studyName, studyQuery } from "../queries.ts";
import { useBallots } from "../studies/browser-ballots.ts";
import { rankingsQuery } from "../studies/rankings.ts";
import { useListings } from "../studies/study-catalogue.ts";
import { summariesQuery } from "../studies/summaries.ts";
import type { KeyedStudy } from "./figure-worker.ts";

/** As many as there are colours. */
const MOST_SWEEPS = 5;

/** `data` is there once all of it has loaded. */
interface Loaded<T> {
  data?: T[];
  error?: Error | null;
}

function combine<T>(results: UseQueryResult<T>[]): Loaded<T> {
  const data = results.map((result) => result.data).filter((one) => one !== undefined);
  return data.length === results.length ? { data } : { error: results.find(({ error }) => error)?.error };
}

/** Without `sources`, nothing is loaded. With `ranked`, the first source's rankings are too, and may fail alone. */
function useStudyData(
  sources: { study: Study; variant: Variant }[] | undefined,
  { everyFeature = false, ranked = false } = {},
): Loaded<KeyedStudy> & { rankingsError?: Error | null } {
  const queries = (sources ?? []).map(({ study, variant }) => summariesQuery(study, variant, everyFeature));
  const { data: summaries, error } = combine(useQueries({ queries }));
  const [first] = (ranked && summaries && sources) || [];
  const stored = combine(
    useQueries({ queries: (first ? [first] : []).map(({ study }) => rankingsQuery(study, summaries?.[0])) }),
  );
  const ballots = useBallots((state) => state.rows);
  const ballotsHash = useMemo(() => ranked && shortHash(JSON.stringify(ballots)), [ranked, ballots]);
  if (!sources || !summaries || !(stored.data || stored.error)) return { error };

  const [rows = []] = stored.data ?? [];
  const data = sources.map(({ study, variant }, i) => ({
    key: JSON.stringify([queries[i].queryKey, rows.length, ballotsHash]),
    read: () => ({
      name: studyName(study),
      manifest: study.manifest,
      variant: variantName(variant),
      summaries: summaries[i],
      rankings: ranked ? [...rows, ...newRankings(rows, castOn(ballots, summaries[i]))] : [],
    }),
  }));
  return { data, rankingsError: stored.error };
}

function useComparison(name: string | undefined, variant: Variant) {
  const { data: [study] = [], error } = combine(useQueries({ queries: (name ? [name] : []).map(studyQuery) }));
  const lacksTail = variant.scope === "full" && study?.lacksTail();
  const loaded = useStudyData(study && !lacksTail ? [{ study, variant }] : undefined, { ranked: true });
  if (lacksTail) return { error: new Error(`${name} has no tail, so only the head scope exists`) };
  return { ...loaded, error: error ?? loaded.error };
}

/** Every study on offer that has many temperatures, in the full scope where it has one. */
function useSweeps(open: string, isWanted: boolean): Loaded<KeyedStudy> {
  const { listings, isPending, error } = useListings();
  const offered = listings.filter(isSweep).map(({ name }) => name);
  const others = offered.filter((name) => name !== open).slice(0, MOST_SWEEPS - 1);
  const names = isWanted && !isPending && !error && offered.filter((name) => name === open || others.includes(name));
  const studies = combine(useQueries({ queries: (names || []).map(studyQuery) }));
  const sources = studies.data?.map(
    (study) => ({ study, variant: { scope: study.lacksTail() ? "head" : "full" } }) as const,
  );
  const loaded = useStudyData(names ? sources : undefined);
  return { ...loaded, error: error ?? studies.error ?? loaded.error };
}

/**
 * Gives a function from a figure's needs to its `studies`, or to the `error` that keeps them away. The variants and the
 * sweeps are fetched only once they are `wanted`.
 */
export function useNeeds(study: Study, wanted: Need[]) {
  const { scope, k, compare, rows, feature } = useView();
  const variant = { scope, k };
  const everyFeature = rows === "all" || ![...OVERVIEW_FEATURES, ...CONTROL_IDS].includes(chosenFeature({ feature }));
  const recorded = STORED_VARIANTS.filter((other) => other.scope === "head" || !study.lacksTail());
  const overview = useStudyData([{ study, variant }], { ranked: true });
  const chosen = useStudyData([{ study, variant }], { ranked: true, everyFeature });
  const variants = useStudyData(
    wanted.includes("variants") ? recorded.map((variant) => ({ study, variant })) : undefined,
  );
  const comparison = useComparison(compare, variant);
  const sweeps = useSweeps(studyName(study), wanted.includes("sweeps"));

  return (needs: Need[]) => {
    const ifNeeded = (need: Need, loaded: typeof overview) => (needs.includes(need) ? [loaded] : []);
    const own = [needs.includes("choices") ? chosen : overview, ...ifNeeded("variants", variants)];
    const others = [...ifNeeded("comparison", comparison), ...ifNeeded("sweeps", sweeps)];
    const parts = [...own, ...others];
    const error = parts
      .map((part) => part.error ?? (needs.includes("rankings") ? part.rankingsError : null))
      .find(Boolean);
    if (error || !parts.every(({ data }) => data)) return { error };
    return { studies: { own: own.flatMap(({ data = [] }) => data), others: others.flatMap(({ data = [] }) => data) } };
  };
}
