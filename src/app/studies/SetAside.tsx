import { useQuery } from "@tanstack/react-query";
import { RANKINGS } from "../../study/rankings.ts";
import { RATINGS } from "../../study/ratings.ts";
import type { Study } from "../../study/reader.ts";
import { useView } from "../navigation.ts";
import { Notice } from "../ui/Notice.tsx";
import { raterFileQuery } from "./rater-files.ts";
import { summariesQuery } from "./summaries.ts";

/** Tells of the rows in a study's own rankings and ratings that cannot be used. */
export function SetAside({ study }: { study: Study }) {
  // Any variant will do, and the view has loaded this one.
  const { scope, k } = useView();
  const summaries = useQuery(summariesQuery(study, { scope, k })).data;
  // Trying a failed file again would put the view back to loading, and so take this away and mount it again without end.
  const rankings = useQuery({ ...raterFileQuery(RANKINGS, study, summaries), retryOnMount: false }).data;
  const ratings = useQuery({ ...raterFileQuery(RATINGS, study, summaries), retryOnMount: false }).data;
  const notes = [rankings, ratings].flatMap((file) => file?.setAside ?? []);
  return notes.length > 0 && <Notice inline title="Some judgements do not count." detail={notes.join(" ")} />;
}
