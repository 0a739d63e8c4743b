// The conditions that are compared until a reviewer picks some.
import { ascending, greatest, rollups } from "d3-array";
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
    ballots,
    (same) => {
      const conditions = distinctConditions(same[0].ranks.map(({ trace }) => trace.condition));
      const ids = conditions.map(({ id }) => id);
      return { conditions, name: JSON.stringify(ids), ids: new Set(ids), ballots: same.length };
    },
    // Ballots that list their traces alike are counted together, which spares sorting the conditions of each.
    ({ ranks }) => ranks.map(({ trace }) => trace.condition?.id).join("\n"),
  )
    .flatMap(([, set]) => (set.ids.size > 1 ? set : []))
    .sort((a, b) => b.ids.size - a.ids.size || ascending(a.name, b.name));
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
