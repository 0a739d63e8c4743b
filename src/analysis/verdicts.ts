// How a measurement becomes a verdict on a claim.
import { range } from "d3-array";
import type { Estimate } from "../math/bootstrap.ts";
import { percent, plural } from "../util/format.ts";

export const VERDICTS = {
  holds: "Holds",
  qualified: "With a catch",
  weaker: "Weaker here",
  fails: "Does not hold",
  untested: "Untested",
};
export type Verdict = keyof typeof VERDICTS;

export interface Finding {
  verdict: Verdict;
  /** This study's result in words, or why it has none. */
  found: string;
  /** The number that was judged. */
  value: number | null;
}

/** The shares of a reported value that a claim needs to hold, and to be only weaker. */
const [HOLDS, WEAKER] = [0.9, 0.5];
const LEAST_PROMPTS = 20;
const TRIALS = 20;

export const USUAL_RULE = `Unless its own rule says otherwise, a claim holds if this study reaches ${percent(HOLDS)} of the reported value, is weaker if it reaches ${percent(WEAKER)}, and does not hold below that.`;
export const DOUBT_RULE = `A claim is untested with fewer than ${LEAST_PROMPTS} prompts, and where its 95% interval spans both “${VERDICTS.holds}” and “${VERDICTS.fails}”.`;

export const untested = (found: string): Finding => ({ verdict: "untested", found, value: null });

/** The usual rule, for a value of which more is better. */
export const reaching =
  (reported: number, holds = HOLDS * reported) =>
  (value: number): Verdict =>
    value >= holds ? "holds" : value >= WEAKER * reported ? "weaker" : "fails";

export function judge({ value, interval, n }: Estimate, rule: (value: number) => Verdict, found: string): Finding {
  if (n === 0) return untested("no prompt gives a value");
  if (n < LEAST_PROMPTS) return untested(`only ${plural(n, "prompt")} to go by`);
  // A rule may hold only in the middle of a range, so the interval is tried all along.
  const [low, high] = interval ?? [value, value];
  const possible = range(TRIALS + 1).map((i) => rule(low + ((high - low) * i) / TRIALS));
  if (possible.includes("holds") && possible.includes("fails")) return untested(`${found}, but too uncertain to tell`);
  return { verdict: rule(value), found, value };
}
