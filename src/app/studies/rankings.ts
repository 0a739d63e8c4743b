import { queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { TraceSummary } from "../../metrics/summary.ts";
import { castOn, newRankings, studyRankings } from "../../study/rankings.ts";
import type { Study } from "../../study/reader.ts";
import { studyKey } from "../queries.ts";
import { useBallots } from "./browser-ballots.ts";

/** The ballots in a study's own file, checked against its texts. The summaries of any variant will do for that. */
export const rankingsQuery = (study: Study, summaries: TraceSummary[] | undefined) =>
  queryOptions({
    queryKey: ["rankings", studyKey(study)],
    queryFn: summaries ? () => studyRankings(study, summaries) : skipToken,
  });

/**
 * `own` is this browser's ballots on these texts. `rankings` is the study's and then those, and is undefined until they
 * are known. With an `error` it lacks the study's, which the view must say.
 */
export function useRankings(study: Study, summaries: TraceSummary[] | undefined) {
  const rows = useBallots((state) => state.rows);
  const own = useMemo(() => castOn(rows, summaries), [rows, summaries]);
  const { data, error } = useQuery(rankingsQuery(study, summaries));
  const rankings = useMemo(
    () => (data ? [...data, ...newRankings(data, own)] : error ? own : undefined),
    [data, error, own],
  );
  return { rankings, own, error };
}
