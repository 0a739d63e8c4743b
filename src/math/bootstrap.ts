// Intervals over prompts.
import { isKnown, knownPercentiles, mean, percentile } from "./aggregates.ts";
import { randomStream } from "./random.ts";

export type Interval = [low: number, high: number];

const RESAMPLES = 1000;
/** One seeded stream serves every bootstrap, so the same prompts always give the same interval. */
const random = randomStream(0, "bootstrap");
let uniforms = new Float64Array(0);

/** Enough numbers from [0, 1) to draw `n` things in every resample. */
function drawUniforms(n: number): Float64Array {
  if (uniforms.length < n * RESAMPLES) {
    const more = new Float64Array(n * RESAMPLES);
    more.set(uniforms);
    for (let i = uniforms.length; i < more.length; i++) more[i] = random();
    uniforms = more;
  }
  return uniforms;
}

/** The sum of the values in each resample. Columns of one length are resampled alike, so they can be paired. */
function resampledSums(values: number[]): Float64Array {
  const n = values.length;
  const column = Float64Array.from(values);
  const draws = drawUniforms(n);
  const sums = new Float64Array(RESAMPLES);
  for (let resample = 0; resample < RESAMPLES; resample++) {
    let sum = 0;
    for (let i = resample * n, end = i + n; i < end; i++) sum += column[(draws[i] * n) | 0];
    sums[resample] = sum;
  }
  return sums;
}

/** The mean of the known values in each resample. */
function resampledMeans(values: number[]): Float64Array {
  const counts = values.every(isKnown) ? undefined : resampledSums(values.map((value) => Number(isKnown(value))));
  return resampledSums(values.map((value) => value || 0)).map((sum, i) => sum / (counts?.[i] ?? values.length));
}

/** The 95% percentile interval of a resampled statistic, which it reorders. One prompt gives none. */
function percentileInterval(resampled: Float64Array, prompts: number): Interval | null {
  const known = knownPercentiles(resampled, [0.025, 0.975]);
  return prompts > 1 && known.length ? [percentile(known, 0.025), percentile(known, 0.975)] : null;
}

export interface Estimate {
  value: number;
  interval: Interval | null;
  n: number;
}

/** The mean of the prompts that have a value. */
export function bootstrapMean(byPrompt: number[]): Estimate {
  const values = byPrompt.filter(isKnown);
  return { value: mean(values), interval: percentileInterval(resampledMeans(values), values.length), n: values.length };
}

/** The interval of a statistic of items that each belong to one of the `prompts`. It is told how often each item is drawn. */
export function clusterInterval(prompts: string[], statistic: (counts: Float64Array) => number): Interval | null {
  const places = new Map([...new Set(prompts)].sort().map((prompt, p) => [prompt, p]));
  const owners = prompts.map((prompt) => places.get(prompt) ?? 0);
  const n = places.size;
  const [draws, drawn, counts] = [drawUniforms(n), new Float64Array(n), new Float64Array(prompts.length)];
  const resampled = new Float64Array(RESAMPLES);
  for (let resample = 0; resample < RESAMPLES; resample++) {
    drawn.fill(0);
    for (let i = resample * n, end = i + n; i < end; i++) drawn[(draws[i] * n) | 0]++;
    for (let i = 0; i < counts.length; i++) counts[i] = drawn[owners[i]];
    resampled[resample] = statistic(counts);
  }
  return percentileInterval(resampled, n);
}

/** The interval of one total as a share of another. Each prompt has its part and its whole. */
export function shareInterval(parts: number[], wholes: number[]): Interval | null {
  const totals = resampledSums(wholes);
  const shares = resampledSums(parts).map((part, i) => part / totals[i]);
  return percentileInterval(shares, parts.length);
}

/** The interval of |mean a| − |mean b|, with both taken over the same resampled prompts. */
export function gapInterval(a: number[], b: number[]): Interval | null {
  const either = [...a.keys()].filter((p) => isKnown(a[p]) || isKnown(b[p]));
  const [x, y] = [a, b].map((column) => resampledMeans(either.map((p) => column[p])));
  const gaps = x.map((value, i) => Math.abs(value) - Math.abs(y[i]));
  return percentileInterval(gaps, either.length);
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
export function crossingInterval(x: number[], rows: number[][], level: number): Interval | null {
  const curves = x.map((_, i) => resampledMeans(rows.map((row) => row[i])));
  const curveIn = (resample: number) => curves.map((means) => means[resample]);
  const places = new Float64Array(RESAMPLES).map((_, resample) => crossing(x, curveIn(resample), level));
  return places.every(isKnown) ? percentileInterval(places, rows.length) : null;
}
