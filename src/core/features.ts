import { gzipSync } from "fflate";
import type { Scope } from "./distribution.ts";
import { measureTrace } from "./kernel.ts";
import { METRIC, METRICS } from "./metrics.ts";
import { SEQUENCE_IDS, SEQUENCE_METRICS } from "./sequence.ts";
import { utf8 } from "./text.ts";
import type { Trace } from "./trace.ts";

/** Raise this when a feature or an audit value is added or changes, so that stored ones are computed again. */
export const FEATURES_VERSION = 2;

/** Interpolates linearly, as NumPy does by default. */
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

/** Each takes the known values, sorted, and gives NaN where there are none. */
const AGGREGATORS: Record<string, (sorted: Float64Array) => number> = {
  mean,
  median: (sorted) => percentile(sorted, 0.5),
  p10: (sorted) => percentile(sorted, 0.1),
  p90: (sorted) => percentile(sorted, 0.9),
  max: (sorted) => percentile(sorted, 1),
  min: (sorted) => percentile(sorted, 0),
};

const AGGREGATES = METRICS.filter((metric) => metric.featured).flatMap((metric) =>
  Object.entries(AGGREGATORS)
    .filter(([name]) => name !== "min" || metric.id.startsWith("chosen_"))
    .map(([name, aggregate]) => ({
      id: `${metric.id}__${name}`,
      compute: (sorted: Float64Array[]) => aggregate(sorted[metric.index]),
    })),
);

function gzipRatio(text: string): number {
  const bytes = utf8(text);
  return bytes.length ? gzipSync(bytes, { level: 9, mtime: 0 }).length / bytes.length : Number.NaN;
}

const BASELINES: { id: string; compute: (sorted: Float64Array[], text: string) => number }[] = [
  { id: "self_perplexity", compute: (sorted) => Math.exp(-mean(sorted[METRIC.chosen_q.index].map(Math.log))) },
  { id: "predictive_entropy", compute: (sorted) => mean(sorted[METRIC.entropy_q.index]) },
  { id: "top1_margin", compute: (sorted) => mean(sorted[METRIC.margin_q.index]) },
  { id: "gzip_ratio", compute: (_, text) => gzipRatio(text) },
];

export const BASELINE_IDS = BASELINES.map((baseline) => baseline.id);
const FEATURES: typeof BASELINES = [...AGGREGATES, ...BASELINES];
export const FEATURE_IDS = [...FEATURES.map((feature) => feature.id), ...SEQUENCE_IDS];

/** Sorts in place, which puts NaN last, and leaves those out. */
function known(column: Float64Array): Float64Array {
  let count = column.sort().length;
  while (count > 0 && Number.isNaN(column[count - 1])) count--;
  return column.subarray(0, count);
}

/** A trace's features in the order of `FEATURE_IDS`. One that is undefined is NaN. */
export function featuresOf(trace: Trace, scope: Scope): Float64Array {
  const columns = measureTrace(trace, scope);
  const surprisals = columns[METRIC.chosen_p.index].map((chance) => -Math.log(chance));
  const sorted = columns.map((column, m) => (METRICS[m].featured ? known(column) : column));
  const values = [
    ...FEATURES.map(({ compute }) => compute(sorted, trace.text)),
    ...SEQUENCE_METRICS.map(({ compute }) => compute(trace.steps, surprisals)),
  ];
  return Float64Array.from(values, (value) => (Number.isFinite(value) ? value : Number.NaN));
}
