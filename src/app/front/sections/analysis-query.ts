import { queryOptions } from "@tanstack/react-query";
import { Analysis } from "../../../analysis/analysis.ts";
import type { Scope } from "../../../math/distribution.ts";
import { promptIds } from "../../../study/manifest.ts";
import { studyRankings } from "../../../study/rankings.ts";
import { studyQuery } from "../../queries.ts";
import { summariesQuery } from "../../studies/summaries.ts";

/** A whole study's statistics from its stored overview, with its own rankings if they are asked for. */
export const analysisQuery = (name: string, scope: Scope, { ranked = false } = {}) =>
  queryOptions({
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
  });
