// Loads what the figures need.
import { useQueries, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { chosenFeature } from "../../figures/context.ts";
import type { Need } from "../../figures/figures.ts";
import { CONTROL_IDS } from "../../metrics/columns.ts";
import { OVERVIEW_FEATURES, STORED_VARIANTS, type Variant, variantName } from "../../metrics/summary.ts";
import { isSweep } from "../../study/listing.ts";
import { RANKINGS } from "../../study/rankings.ts";
import type { Study } from "../../study/reader.ts";
import { comparesSamplers } from "../../trace/setups.ts";
import { shortHash } from "../../util/hash.ts";
import { useView } from "../navigation.ts";
import { studyName, studyQuery } from "../queries.ts";
import { useBallots } from "../studies/browser-ballots.ts";
import { raterFileQuery, useRatings } from "../studies/rater-files.ts";
import { useListings } from "../studies/study-catalogue.ts";
import { summariesQuery } from "../studies/summaries.ts";
import type { KeyedStudy } from "./figure-worker.ts";

/** As many as there are colours. */
const MOST_SWEEPS = 6;
const HEAD: Variant = { scope: "head" };

/** A study that a figure is built from. Until it has loaded it has no `data`. */
interface Source {
  data?: KeyedStudy;
  error?: Error | null;
  rankingsError?: Error | null;
}
const WAITING: Source[] = [{}];

/** With `ranked`, which is for a single study, its rankings are loaded too, and may fail alone. */
function useSources(
  wanted: { study: Study; variant: Variant }[],
  { everyFeature = false, ranked = false } = {},
): Source[] {
  const queries = wanted.map(({ study, variant }) => summariesQuery(study, variant, everyFeature));
  const loaded = useQueries({ queries });
  const toRank = ranked && loaded[0]?.data ? wanted : [];
  const rankings = useQueries({
    queries: toRank.map(({ study }) => raterFileQuery(RANKINGS, study, loaded[0].data)),
  }).at(0);
  const ballots = useBallots((state) => state.rows);
  const ballotsHash = useMemo(() => ranked && shortHash(JSON.stringify(ballots)), [ranked, ballots]);

  return wanted.map(({ study, variant }, i) => {
    const { data: summaries, error } = loaded[i];
    if (!summaries || rankings?.isPending) return { error };
    const read = () => ({
      name: studyName(study),
      manifest: study.manifest,
      variant: variantName(variant),
      summaries,
      rankings: rankings?.data?.rows ?? [],
      ownRankings: ranked ? ballots : [],
    });
    const key = JSON.stringify([queries[i].queryKey, rankings?.dataUpdatedAt, ballotsHash]);
    return { data: { key, read }, rankingsError: rankings?.error };
  });
}

/** Gives a function that adds the study's ratings to a source. They load apart, so that no other figure waits for them. */
function useRated(study: Study, variant: Variant, enabled = true): (source: Source) => Source {
  const { ratings, error } = useRatings(study, useQuery({ ...summariesQuery(study, variant), enabled }).data);
  const hash = useMemo(() => ratings?.length && shortHash(JSON.stringify(ratings)), [ratings]);
  return (source) => {
    const { data } = source;
    if (!data || !ratings) return { error: source.error ?? error };
    return hash ? { ...source, data: { key: data.key + hash, read: () => ({ ...data.read(), ratings }) } } : source;
  };
}

function useComparison(name: string | undefined, variant: Variant): Source[] {
  const { data: study, error } = useQueries({ queries: (name ? [name] : []).map(studyQuery) }).at(0) ?? {};
  const lacksTail = variant.scope === "full" && study?.lacksTail();
  const sources = useSources(study && !lacksTail ? [{ study, variant }] : [], { ranked: true });
  if (lacksTail) return [{ error: new Error(`${name} has no tail, so it can be measured only within its top tokens`) }];
  return study ? sources : [{ error }];
}

/**
 * Every study on offer that has many temperatures, in the full scope where it has one. One that fails is `leftOut`, with
 * its `error`, so that a damaged study does not hide the others. If all fail, so do their figures.
 */
function useSweeps(open: string, isWanted: boolean): { sources: Source[]; leftOut?: string[]; error?: Error | null } {
  const { listings, isPending, error } = useListings();
  const isListed = isWanted && !isPending && !error;
  // A study of samplers has figures of its own.
  const offered = isListed ? listings.filter((one) => isSweep(one) && (!one.samplers || one.name === open)) : [];
  const surplus = offered.toSorted((a, b) => Number(b.name === open) - Number(a.name === open)).slice(MOST_SWEEPS);
  const drawn = offered.filter((listing) => !surplus.includes(listing));
  const studies = useQueries({ queries: drawn.map(({ name }) => studyQuery(name)) });
  const opened = studies.flatMap(({ data }) => data ?? []);
  const loaded = useSources(
    opened.map((study) => ({ study, variant: { scope: study.lacksTail() ? "head" : "full" } })),
  );
  if (!isListed) return { sources: [{ error }] };

  const all = studies.map(({ data, error }): Source => (data ? loaded[opened.indexOf(data)] : { error }));
  const sources = all.filter(({ error }) => !error);
  if (sources.length === 0) return { sources: all };
  const leftOut = [
    ...drawn.filter((_, i) => all[i].error).map(({ title }) => `${title} is left out, since it could not be loaded.`),
    ...surplus.map(({ title }) => `${title} is left out for lack of room. Open it to see it here.`),
  ];
  return { sources, leftOut, error: all.find(({ error }) => error)?.error };
}

/** The study that compares samplers, in the paper's scope, with its ratings. There may be none. */
function useSamplerStudy(open: Study, isWanted: boolean): Source[] {
  const { listings, isPending, error: listError } = useListings();
  const name = comparesSamplers(open.manifest.conditions)
    ? studyName(open)
    : listings.find((one) => one.samplers)?.name;
  const { data: study, error } = useQueries({ queries: (name && isWanted ? [name] : []).map(studyQuery) }).at(0) ?? {};
  const sources = useSources(study ? [{ study, variant: HEAD }] : []);
  const addRatings = useRated(study ?? open, HEAD, Boolean(study));
  if (!name) return isPending || listError ? [{ error: listError }] : [];
  return study ? sources.map(addRatings) : [{ error }];
}

/**
 * Gives a function from a figure's needs to its `studies`, or to the `error` that keeps them away. The variants and the
 * other studies are fetched only once they are `wanted`.
 */
export function useNeeds(study: Study, wanted: Need[]) {
  const { scope, k, compare, rows, feature } = useView();
  const variant = { scope, k };
  const everyFeature = rows === "all" || ![...OVERVIEW_FEATURES, ...CONTROL_IDS].includes(chosenFeature({ feature }));
  const recorded = STORED_VARIANTS.filter((other) => other.scope === "head" || !study.lacksTail());
  const overview = useSources([{ study, variant }], { ranked: true });
  const chosen = useSources([{ study, variant }], { ranked: true, everyFeature });
  const variants = useSources(wanted.includes("variants") ? recorded.map((variant) => ({ study, variant })) : []);
  const addRatings = useRated(study, variant);
  const comparison = useComparison(compare, variant);
  const sweeps = useSweeps(studyName(study), wanted.includes("sweeps"));
  const samplers = useSamplerStudy(study, wanted.includes("samplers"));

  return (needs: Need[]) => {
    const ifNeeded = (need: Need, sources: Source[]) => (needs.includes(need) ? sources : []);
    const main = needs.includes("choices") ? chosen : overview;
    const own = [
      ...(needs.includes("ratings") ? main.map(addRatings) : main),
      ...ifNeeded("variants", variants.length > 0 ? variants : WAITING),
    ];
    const others = [
      ...ifNeeded("comparison", comparison),
      ...ifNeeded("sweeps", sweeps.sources),
      ...ifNeeded("samplers", samplers),
    ];
    const all = [...own, ...others];
    const error = all.map((one) => one.error ?? (needs.includes("rankings") ? one.rankingsError : null)).find(Boolean);
    if (error || !all.every(({ data }) => data)) return { error };
    const unwrap = (sources: Source[]) => sources.flatMap(({ data }) => data ?? []);
    const { leftOut, error: leftOutError } = needs.includes("sweeps") ? sweeps : {};
    return { studies: { own: unwrap(own), others: unwrap(others), leftOut }, leftOutError };
  };
}
