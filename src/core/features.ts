import { gzipSync } from "fflate";
import type { Scope } from "./distribution.ts";
import { measureTrace } from "./kernel.ts";
import { METRIC, METRICS } from "./metrics.ts";
import { selectPlaces } from "./selection.ts";
import { SEQUENCE_IDS, SEQUENCE_METRICS } from "./sequence.ts";
import { utf8 } from "./text.ts";
import type { Trace } from "./trace.ts";

/** Raise this when a feature or an audit value is added or changes, so that stored ones are computed again. */
export const FEATURES_VERSION = 2;

/** Interpolates linearly, as NumPy does by default. Only the two values around it need be in their sorted places. */
export function percentile(sorted: Float64Array, share: number): number {
  const place = (sorted.length - 1) * share;
  const below = Math.floor(place);
  return sorted[below] + (place - below) * (sorted[Math.ceil(place)] - sorted[below]);
}

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

const PERCENTILES = [0.1, 0.5, 0.9];

/** Every aggregate of the known values, or no finite number where there are none. It reorders the column, and gets only
 * the `percentiles` that are asked for right. */
function aggregatesOf(column: Float64Array, percentiles: number[]) {
  let count = 0;
  let sum = 0;
  let min = Number.POSITIVE_INFINITY;
  let max = Number.NEGATIVE_INFINITY;
  for (let i = 0; i < column.length; i++) {
    const value = column[i];
    if (Number.isNaN(value)) continue;
    column[count++] = value;
    sum += value;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  const known = count < column.length ? column.subarray(0, count) : column;
  const places = [];
  for (const share of percentiles) places.push(Math.floor((count - 1) * share), Math.ceil((count - 1) * share));
  selectPlaces(known, places);
  return {
    mean: sum / count,
    median: percentile(known, 0.5),
    p10: percentile(known, 0.1),
    p90: percentile(known, 0.9),
    max,
    min,
  };
}
type Aggregates = ReturnType<typeof aggregatesOf>;

const AGGREGATORS = ["mean", "median", "p10", "p90", "max", "min"] as const;

/** What features are made from. */
interface Parts {
  /** By `Metric.index`. */
  aggregates: Aggregates[];
  meanLogQ: number;
  text: string;
}

const AGGREGATES = METRICS.filter((metric) => metric.featured).flatMap((metric) =>
  AGGREGATORS.filter((name) => name !== "min" || metric.id.startsWith("chosen_")).map((name) => ({
    id: `${metric.id}__${name}`,
    compute: ({ aggregates }: Parts) => aggregates[metric.index][name],
  })),
);

function gzipRatio(text: string): number {
  const bytes = utf8(text);
  return bytes.length ? gzipSync(bytes, { level: 9, mtime: 0 }).length / bytes.length : Number.NaN;
}

const BASELINES: { id: string; compute: (parts: Parts) => number }[] = [
  { id: "self_perplexity", compute: ({ meanLogQ }) => Math.exp(-meanLogQ) },
  { id: "predictive_entropy", compute: ({ aggregates }) => aggregates[METRIC.entropy_q.index].mean },
  { id: "top1_margin", compute: ({ aggregates }) => aggregates[METRIC.margin_q.index].mean },
  { id: "gzip_ratio", compute: ({ text }) => gzipRatio(text) },
];

export const BASELINE_IDS = BASELINES.map((baseline) => baseline.id);
const FEATURES: typeof BASELINES = [...AGGREGATES, ...BASELINES];
export const FEATURE_IDS = [...FEATURES.map((feature) => feature.id), ...SEQUENCE_IDS];

/** A trace's features in the order of `FEATURE_IDS`. One that is undefined is NaN. */
export function featuresOf(trace: Trace, scope: Scope): Float64Array {
  const columns = measureTrace(trace, scope);
  const surprisals = columns[METRIC.chosen_p.index].map((chance) => -Math.log(chance));
  const meanLogQ = aggregatesOf(columns[METRIC.chosen_q.index].map(Math.log), []).mean;
  const aggregates = columns.map((column, m) => aggregatesOf(column, METRICS[m].featured ? PERCENTILES : []));
  const parts = { aggregates, meanLogQ, text: trace.text };
  const values = new Float64Array(FEATURE_IDS.length);
  let i = 0;
  for (const { compute } of FEATURES) values[i++] = compute(parts);
  for (const { compute } of SEQUENCE_METRICS) values[i++] = compute(trace.steps, surprisals);
  return values.map((value) => (Number.isFinite(value) ? value : Number.NaN));
}
