// Which of a prompt's traces are ranked together, and whether a rater has done so.
import { group, max, range } from "d3-array";
import type { TraceSummary } from "../metrics/summary.ts";
import { groupBallots, hashBallot, type Ranking } from "../study/rankings.ts";
import type { Condition } from "../trace/condition.ts";
import { unusedName } from "../util/strings.ts";

/** The traces of one ballot: a sample of each condition. */
export interface Lineup {
  promptId: string;
  /** From 0. The second round takes each condition's second sample. */
  round: number;
  traceIds: string[];
  /** Whether these are all of the prompt's samples. */
  isWhole: boolean;
}

/** Those that under half of the prompts have, such as a stray trace's. There are none unless two others remain to rank. */
export function findRareConditions(all: Condition[], summaries: TraceSummary[]): Condition[] {
  const countPrompts = (traces: TraceSummary[] = []) => new Set(traces.map(({ prompt_id }) => prompt_id)).size;
  const byCondition = group(summaries, ({ condition }) => condition?.id);
  const half = countPrompts(summaries) / 2;
  const rare = all.filter(({ id }) => countPrompts(byCondition.get(id)) < half);
  return all.length - rare.length >= 2 ? rare : [];
}

/**
 * Enough lineups to rank every sample of the `conditions`; one with fewer samples than the others has them again. There
 * are none for a prompt that lacks a condition, since no analysis could use them. `samples` come in their numbers' order.
 */
export function listLineups(
  promptId: string,
  samples: { trace_id: string; condition: string }[],
  conditions: string[],
): Lineup[] {
  const byCondition = group(samples, ({ condition }) => condition);
  const columns = conditions.map((id) => byCondition.get(id) ?? []);
  if (columns.length < 2 || columns.some((own) => own.length === 0)) return [];
  return range(max(columns, (own) => own.length) ?? 0).map((round) => ({
    promptId,
    round,
    traceIds: columns.map((own) => own[round % own.length].trace_id),
    isWhole: columns.length === samples.length,
  }));
}

const covers = (ballot: Ranking[], { traceIds }: Lineup) =>
  traceIds.every((id) => ballot.some(({ trace_id }) => trace_id === id));

/** Whether one ballot among a rater's `rows` on the prompt ranks all of these traces. */
export function isRanked(lineup: Lineup, rows: Ranking[]): boolean {
  return groupBallots(rows).some((ballot) => covers(ballot, lineup));
}

/**
 * Ranks from two ballots cannot be compared, so each has a name, made from its traces. One of a whole prompt needs none,
 * unless the rater's `rows` on that prompt hold a different one without a name, such as the remains of a stale one.
 */
export function nameBallot(lineup: Lineup, rows: Ranking[]): string {
  const isTaken = (name: string) => {
    const named = rows.filter(({ ballot }) => (ballot || "") === name);
    return named.length > 0 && !covers(named, lineup);
  };
  return lineup.isWhole && !isTaken("") ? "" : unusedName(hashBallot(lineup.traceIds), isTaken);
}
