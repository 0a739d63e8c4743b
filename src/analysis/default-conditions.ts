// The conditions that are compared until a reviewer picks some.
import { greatest, rollups } from "d3-array";
import { LEAST_IN_SWEEP } from "../study/listing.ts";
import type { Condition } from "../trace/condition.ts";
import { distinctConditions, groupBySetup } from "../trace/setups.ts";
import type { Ballot } from "./ballots.ts";

/** As many as a small chart has room to label. */
const MOST_MIXED = 8;

/**
 * Of the sets of conditions that ballots rank, the one that keeps the most comparisons. A ballot counts only if it ranks
 * every condition of the set, so a condition that few ballots have is not worth the ballots that it would cost.
 */
function findMostRanked(ballots: Ballot[]): Condition[] | undefined {
  const sets = rollups(
    ballots.map(({ ranks }) => distinctConditions(ranks.map(({ trace }) => trace.condition))),
    (same) => ({ conditions: same[0], ids: new Set(same[0].map(({ id }) => id)), ballots: same.length }),
    (conditions) => JSON.stringify(conditions.map(({ id }) => id)),
  )
    .sort(([a, first], [b, second]) => second.ids.size - first.ids.size || (a < b ? -1 : 1))
    .flatMap(([, set]) => (set.ids.size > 1 ? set : []));
  const countBallots = (conditions: Condition[]) =>
    sets.reduce((sum, { ids, ballots }) => sum + (conditions.every(({ id }) => ids.has(id)) ? ballots : 0), 0);
  return greatest(sets, ({ conditions }) => countBallots(conditions) * (conditions.length - 1))?.conditions;
}

/** Those that were ranked together. Without ballots: a sweep, or else all of a few, or else the largest setup. */
export function chooseDefaultConditions(conditions: Condition[], ballots: Ballot[]): Condition[] {
  const ranked = findMostRanked(ballots);
  if (ranked) return ranked;
  const largest = greatest(groupBySetup(conditions), (setup) => setup.length) ?? [];
  const isCrowded = conditions.length > MOST_MIXED && largest.length > 1;
  return largest.length >= LEAST_IN_SWEEP || isCrowded ? largest : conditions.slice(0, MOST_MIXED);
}
