// Rankings as the analysis takes them: tied to traces, and gathered into ballots.
import type { TraceSummary } from "../metrics/summary.ts";
import { groupBallots, type Ranking } from "../study/rankings.ts";

/** One rater's ranks for some of one prompt's traces. */
export interface Ballot {
  panel: string;
  rater: string;
  prompt: string;
  ranks: { trace: TraceSummary; rank: number }[];
}

export function gatherBallots(rankings: Ranking[], summaries: TraceSummary[]): Ballot[] {
  const traces = new Map(summaries.map((summary) => [summary.trace_id, summary]));
  return groupBallots(rankings).map((rows) => ({
    panel: rows[0].panel,
    rater: rows[0].rater,
    prompt: rows[0].prompt_id,
    ranks: rows.flatMap(({ trace_id, rank }) => {
      const trace = traces.get(trace_id);
      return trace ? { trace, rank } : [];
    }),
  }));
}
