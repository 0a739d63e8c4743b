// How long texts last, by Kaplan and Meier's estimator, which also uses the texts that end before they fail.
import { max, rollup } from "d3-array";
import { clusterInterval, type Estimate } from "./bootstrap.ts";

/** A text that got through so many positions. Then it either failed at the next, or is censored: no more is known. */
export interface Lifetime {
  prompt: string;
  lasted: number;
  failed: boolean;
}

/** A share of exactly a half must count as a half, whatever the rounding. */
const HALF = 0.5 + 1e-9;
/** Stands for a half-life that is not reached. Infinity would spoil the interpolation of percentiles. */
const NEVER = 1e12;

const lastSeen = ({ lasted, failed }: Lifetime) => (failed ? lasted : lasted - 1);

/** A prompt's samples share one vote. */
function shareVotes(texts: Lifetime[]): number[] {
  const samples = rollup(
    texts,
    (own) => own.length,
    ({ prompt }) => prompt,
  );
  return texts.map(({ prompt }) => 1 / (samples.get(prompt) ?? 1));
}

/** For each position that some text reaches, the share of texts that get through it. */
export function survivalCurve(texts: Lifetime[], weights = shareVotes(texts)): Float64Array {
  const length = (max(texts, lastSeen) ?? -1) + 1;
  const [atRisk, failing] = [new Float64Array(length), new Float64Array(length)];
  texts.forEach((text, i) => {
    if (lastSeen(text) >= 0) atRisk[lastSeen(text)] += weights[i];
    if (text.failed) failing[text.lasted] += weights[i];
  });
  for (let position = length - 2; position >= 0; position--) atRisk[position] += atRisk[position + 1];
  let share = 1;
  return failing.map((failed, position) => {
    if (failed) share *= 1 - failed / atRisk[position];
    return share;
  });
}

/**
 * The first position where the curve is down to a half, or NaN if it stays above. Where that happens in enough
 * resamples, the interval ends at Infinity.
 */
export function halfLife(texts: Lifetime[]): Estimate {
  const votes = shareVotes(texts);
  const findHalf = (weights: number[]) => {
    const position = survivalCurve(texts, weights).findIndex((share) => share <= HALF);
    return position < 0 ? NEVER : position;
  };
  const prompts = texts.map(({ prompt }) => prompt);
  const [value, n] = [findHalf(votes), new Set(prompts).size];
  if (value === NEVER) return { value: Number.NaN, interval: null, n };
  const ends = clusterInterval(prompts, (counts) => findHalf(votes.map((vote, i) => vote * counts[i])));
  const isOpen = (end: number) => end > (max(texts, lastSeen) ?? 0);
  return {
    value,
    interval: ends && [Math.floor(ends[0]), isOpen(ends[1]) ? Number.POSITIVE_INFINITY : Math.ceil(ends[1])],
    n,
  };
}
