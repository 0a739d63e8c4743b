// Rankings as the analysis takes them: tied to traces, and gathered into ballots.
import { flatGroup } from "d3-array";
import type { TraceSummary } from "../metrics/summary.ts";
import type { Ranking } from "../study/rankings.ts";

/** All that one rater said of one prompt. */
export interface Ballot {
  panel: string;
  rater: string;
  prompt: string;
  ranks: { trace: TraceSummary; rank: number }[];
}

/** Gives a function that finds the trace which a row ranks, if the study has it. */
function indexTraces(summaries: TraceSummary[]): (row: Ranking) => TraceSummary | undefined {
  const key = ({ prompt_id, temperature }: Ranking | TraceSummary) => `${temperature} ${prompt_id}`;
  const traces = new Map(summaries.filter(({ primary }) => primary).map((summary) => [key(summary), summary]));
  return (row) => traces.get(key(row));
}

export function gatherBallots(rankings: Ranking[], summaries: TraceSummary[]): Ballot[] {
  const findTrace = indexTraces(summaries);
  return flatGroup(
    rankings,
    (row) => row.panel,
    (row) => row.rater,
    (row) => row.prompt_id,
  ).map(([panel, rater, prompt, rows]) => ({
    panel,
    rater,
    prompt,
    ranks: rows.flatMap((row) => {
      const trace = findTrace(row);
      return trace ? { trace, rank: row.rank } : [];
    }),
  }));
}
