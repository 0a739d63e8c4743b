import { knownPercentiles, mean, percentile } from "./aggregates.ts";
import { randomStream } from "./random.ts";

/** A value's fractional rank, less the mean rank. */
function centredRank(values: number[], value: number): number {
  let sum = 0;
  for (const other of values) sum += other < value ? 0.5 : other > value ? -0.5 : 0;
  return sum;
}

/** Ranks from 1; equal values share the mean of their places. */
export function fractionalRanks(values: number[]): number[] {
  return values.map((value) => centredRank(values, value) + (values.length + 1) / 2);
}

/** Spearman's ρ, or NaN where either side is constant or lacks a value. */
function spearman(a: number[], b: number[]): number {
  let [xy, xx, yy] = [0, 0, 0];
  for (let i = 0; i < a.length; i++) {
    if (Number.isNaN(a[i] + b[i])) return Number.NaN;
    const x = centredRank(a, a[i]);
    const y = centredRank(b, b[i]);
    xy += x * y;
    xx += x * x;
    yy += y * y;
  }
  return xy / Math.sqrt(xx * yy);
}

/** Rounds to nine decimals and then to float32, so that rounding noise breaks no tie. */
export function forRanking(value: number): number {
  return Math.fround(Math.round(value * 1e9) / 1e9);
}

export const isKnown = (value: number) => !Number.isNaN(value);

export type Interval = [low: number, high: number];

const RESAMPLES = 1000;
/** One seeded stream serves every bootstrap, so the same prompts always give the same interval. */
const random = randomStream(0, "bootstrap");
let uniforms = new Float64Array(0);

/** The mean of the known values in each resample. Columns of one length are resampled alike, so they can be paired. */
export function resampledMeans(values: number[]): Float64Array {
  const n = values.length;
  if (uniforms.length < n * RESAMPLES) {
    const more = new Float64Array(n * RESAMPLES);
    more.set(uniforms);
    for (let i = uniforms.length; i < more.length; i++) more[i] = random();
    uniforms = more;
  }
  const column = Float64Array.from(values, (value) => value || 0);
  const known = Uint8Array.from(values, (value) => Number(isKnown(value)));
  const draws = uniforms;
  const means = new Float64Array(RESAMPLES);
  for (let resample = 0; resample < RESAMPLES; resample++) {
    let sum = 0;
    let count = 0;
    for (let i = resample * n, end = i + n; i < end; i++) {
      const drawn = (draws[i] * n) | 0;
      sum += column[drawn];
      count += known[drawn];
    }
    means[resample] = sum / count;
  }
  return means;
}

/** The 95% percentile interval of a resampled statistic. One prompt gives none. */
export function intervalOf(resampled: Float64Array, prompts: number): Interval | null {
  const known = knownPercentiles(resampled.slice(), [0.025, 0.975]);
  return prompts > 1 && known.length ? [percentile(known, 0.025), percentile(known, 0.975)] : null;
}

export interface Estimate {
  value: number;
  interval: Interval | null;
  n: number;
}

export function meanOf(values: number[]): Estimate {
  return { value: mean(values), interval: intervalOf(resampledMeans(values), values.length), n: values.length };
}

export interface Correlation {
  n: number;
  rho: number | null;
  rho_interval: Interval | null;
  frac_ge_0_6: number | null;
  /** By pair of temperatures, as in `0.3|0.8`. */
  pair_accuracy: Record<string, number | null>;
}

const meanOrNull = (values: number[]) => (values.length ? mean(values) : null);

/** A row for each prompt, and in it a value for each temperature. NaN is unknown. */
export type Rows = number[][];

/** Of two temperatures: 1 where the lower value has the better rank, a half for a tied value, and NaN for a tied rank. */
export function pairScore(values: number[], ranks: number[], i: number, j: number): number {
  const preferred = Math.sign(ranks[i] - ranks[j]) || Number.NaN;
  return (1 + Math.sign(values[i] - values[j]) * preferred) / 2;
}

function pairAccuracy(values: Rows, ranks: Rows, whole: number[], i: number, j: number): number | null {
  return meanOrNull(whole.map((p) => pairScore(values[p], ranks[p], i, j)).filter(isKnown));
}

/** Within-prompt ρ, averaged, and each prompt's own. Positive means that a higher value goes with a worse rank. */
export function correlate(raw: Rows, ranks: Rows, temperatures: number[]): Correlation & { byPrompt: number[] } {
  const values = raw.map((row) => row.map(forRanking));
  const whole = [...values.keys()].filter((p) => values[p].every(isKnown) && ranks[p].every(isKnown));
  const byPrompt = values.map((row, p) => spearman(row, ranks[p]));
  const rhos = byPrompt.filter(isKnown);
  const pairs = temperatures.flatMap((low, i) =>
    temperatures.slice(i + 1).map((high, d) => [`${low}|${high}`, pairAccuracy(values, ranks, whole, i, i + 1 + d)]),
  );
  return {
    n: rhos.length,
    rho: meanOrNull(rhos),
    rho_interval: intervalOf(resampledMeans(rhos), rhos.length),
    frac_ge_0_6: meanOrNull(rhos.map((rho) => Number(Math.abs(rho) >= 0.6))),
    pair_accuracy: Object.fromEntries(pairs),
    byPrompt,
  };
}

/** The interval of |mean a| − |mean b|, with both taken over the same resampled prompts. */
export function gapInterval(a: number[], b: number[]): Interval | null {
  const either = [...a.keys()].filter((p) => isKnown(a[p]) || isKnown(b[p]));
  const [x, y] = [a, b].map((column) => resampledMeans(either.map((p) => column[p])));
  return intervalOf(
    x.map((value, i) => Math.abs(value) - Math.abs(y[i])),
    either.length,
  );
}

/** Where a curve first rises through `level`, linearly between its known points. NaN if it does not. */
export function crossing(x: number[], y: ArrayLike<number>, level: number): number {
  const known = [...x.keys()].filter((i) => isKnown(y[i]));
  const at = known.findIndex((i) => y[i] >= level);
  if (at < 1) return Number.NaN;
  const [a, b] = [known[at - 1], known[at]];
  return x[a] + ((x[b] - x[a]) * (level - y[a])) / (y[b] - y[a]);
}

/** The interval of that place, for the mean of `rows`. There is none where some resamples never cross. */
export function crossingInterval(x: number[], rows: Rows, level: number): Interval | null {
  const curves = x.map((_, i) => resampledMeans(rows.map((row) => row[i])));
  const places = new Float64Array(RESAMPLES).map((_, r) =>
    crossing(
      x,
      curves.map((means) => means[r]),
      level,
    ),
  );
  return places.every(isKnown) ? intervalOf(places, rows.length) : null;
}
