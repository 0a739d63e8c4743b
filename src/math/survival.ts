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

/** Makes a function that gives the curve with each text counted so many times, for a bootstrap's many calls. */
function prepareCurve(texts: Lifetime[]): (counts?: Float64Array) => Float64Array {
  const votes = shareVotes(texts);
  const ends = texts.map(lastSeen);
  const length = (max(ends) ?? -1) + 1;
  const [atRisk, failing, curve] = [new Float64Array(length), new Float64Array(length), new Float64Array(length)];
  return (counts = new Float64Array(texts.length).fill(1)) => {
    atRisk.fill(0);
    failing.fill(0);
    for (let i = 0; i < texts.length; i++) {
      if (ends[i] >= 0) atRisk[ends[i]] += votes[i] * counts[i];
      if (texts[i].failed) failing[ends[i]] += votes[i] * counts[i];
    }
    for (let position = length - 2; position >= 0; position--) atRisk[position] += atRisk[position + 1];
    for (let position = 0, share = 1; position < length; position++) {
      if (failing[position]) share *= 1 - failing[position] / atRisk[position];
      curve[position] = share;
    }
    return curve;
  };
}

/** For each position that some text reaches, the share of texts that get through it. */
export const survivalCurve = (texts: Lifetime[]) => prepareCurve(texts)();

/**
 * The first position where the curve is down to a half, or NaN if it stays above. Where that happens in enough
 * resamples, the interval ends at Infinity.
 */
export function halfLife(texts: Lifetime[]): Estimate {
  const findCurve = prepareCurve(texts);
  const findHalf = (counts?: Float64Array) => {
    const position = findCurve(counts).findIndex((share) => share <= HALF);
    return position < 0 ? NEVER : position;
  };
  const prompts = texts.map(({ prompt }) => prompt);
  const [value, n] = [findHalf(), new Set(prompts).size];
  if (value === NEVER) return { value: Number.NaN, interval: null, n };
  const ends = clusterInterval(prompts, findHalf);
  const isOpen = (end: number) => end > (max(texts, lastSeen) ?? 0);
  return {
    value,
    interval: ends && [Math.floor(ends[0]), isOpen(ends[1]) ? Number.POSITIVE_INFINITY : Math.ceil(ends[1])],
    n,
  };
}
