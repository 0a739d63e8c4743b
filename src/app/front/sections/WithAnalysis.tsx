import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Analysis } from "../../../analysis/analysis.ts";
import type { Scope } from "../../../math/distribution.ts";
import { promptIds } from "../../../study/manifest.ts";
import { studyRankings } from "../../../study/rankings.ts";
import type { Study } from "../../../study/reader.ts";
import { useSeen } from "../../figures/use-seen.ts";
import { studyQuery } from "../../queries.ts";
import { summariesQuery } from "../../studies/summaries.ts";
import { Loaded } from "../../ui/Loading.tsx";

interface WithAnalysisProps {
  /** The study's. */
  name: string;
  scope: Scope;
  /** Whether its own rankings are needed too. */
  ranked?: boolean;
  /** As in "Loading the study’s results…". */
  what: string;
  children(analysis: Analysis, study: Study): ReactNode;
}

/** Loads a whole study's statistics from its stored overview, once their place comes near the screen. */
export function WithAnalysis({ name, scope, ranked = false, what, children }: WithAnalysisProps) {
  const [watch, isSeen] = useSeen<HTMLDivElement>();
  const query = useQuery({
    queryKey: ["front analysis", name, scope, ranked],
    async queryFn({ client }) {
      const study = await client.query(studyQuery(name));
      const summaries = await client.query(summariesQuery(study, { scope }));
      const analysis = new Analysis({
        prompts: promptIds(study.manifest),
        variant: scope,
        summaries: new Map([[scope, summaries]]),
        rankings: ranked ? await studyRankings(study, summaries) : [],
      });
      return { study, analysis };
    },
    enabled: isSeen,
  });
  return (
    <div className="awaited" ref={watch}>
      <Loaded query={query} what={what}>
        {({ analysis, study }) => children(analysis, study)}
      </Loaded>
    </div>
  );
}
