import { range } from "d3-array";
import { type Condition, isLikePaper } from "../trace/condition.ts";

/** As many texts as a person can weigh against each other, and a screen can hold. */
export const MOST_SHOWN = 4;

/** What a person ranks until they choose: all of a few conditions, or else the paper's, or else an even spread. */
export function chooseShownConditions(all: Condition[]): Condition[] {
  if (all.length <= MOST_SHOWN) return all;
  const papers = all.filter(isLikePaper);
  if (papers.length >= 2 && papers.length <= MOST_SHOWN) return papers;
  return range(MOST_SHOWN).map((i) => all[Math.round((i * (all.length - 1)) / (MOST_SHOWN - 1))]);
}
