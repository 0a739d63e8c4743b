import { queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { TraceSummary } from "../../metrics/summary.ts";
import { castOn, joinOwnRankings, RANKINGS } from "../../study/rankings.ts";
import { mergeRows, type RaterFile, type RaterRow } from "../../study/rater-file.ts";
import { RATINGS, selectRatings } from "../../study/ratings.ts";
import type { Study } from "../../study/reader.ts";
import { loadRaterFile } from "../../study/stored-rows.ts";
import { studyKey } from "../queries.ts";
import { useBallots } from "./browser-ballots.ts";

/** The rows of a study's own file, checked against its texts. The summaries of any variant will do for that. */
export const raterFileQuery = <Row extends RaterRow>(
  file: RaterFile<Row>,
  study: Study,
  summaries: TraceSummary[] | undefined,
) =>
  queryOptions({
    queryKey: ["rater file", file.name, studyKey(study)],
    queryFn: summaries ? () => loadRaterFile(file, study, summaries) : skipToken,
  });

/**
 * `own` is this browser's ballots on these texts, and `stored` the study's. `rankings` is both, and is undefined until they
 * are known. With an `error` it lacks the study's, which the view must say.
 */
export function useRankings(study: Study, summaries: TraceSummary[] | undefined) {
  const rows = useBallots((state) => state.rows);
  const own = useMemo(() => castOn(rows, summaries), [rows, summaries]);
  const { data, error } = useQuery(raterFileQuery(RANKINGS, study, summaries));
  const rankings = useMemo(
    () => (data ? joinOwnRankings(data.rows, own) : error ? own : undefined),
    [data, error, own],
  );
  return { rankings, own, stored: data?.rows ?? [], error };
}

/** This browser's ratings of these texts. */
export function useOwnRatings(summaries: TraceSummary[] | undefined) {
  const rows = useBallots((state) => state.ratings);
  return useMemo(() => selectRatings(rows, summaries), [rows, summaries]);
}

/** The study's ratings and then this browser's, once they are known. */
export function useRatings(study: Study, summaries: TraceSummary[] | undefined) {
  const own = useOwnRatings(summaries);
  const { data, error } = useQuery(raterFileQuery(RATINGS, study, summaries));
  return { ratings: useMemo(() => data && mergeRows(RATINGS, data.rows, own), [data, own]), error };
}
