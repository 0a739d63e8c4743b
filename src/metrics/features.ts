import { gzipSync } from "fflate";
import { type Aggregates, computeAggregates, knownPercentiles, mean } from "../math/aggregates.ts";
import type { Scope } from "../math/distribution.ts";
import type { Trace } from "../trace/trace.ts";
import { utf8 } from "../util/strings.ts";
import { measureTrace } from "./kernel.ts";
import { METRIC, METRICS } from "./metrics.ts";
import { SEQUENCE_IDS, SEQUENCE_METRICS } from "./sequence.ts";

/** Raise this when a feature or an audit value is added or changes, so that stored ones are computed again. */
export const FEATURES_VERSION = 2;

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
export function computeFeatures(trace: Trace, scope: Scope): Float64Array {
  const columns = measureTrace(trace, scope);
  const surprisals = columns[METRIC.chosen_p.index].map((chance) => -Math.log(chance));
  const meanLogQ = mean(knownPercentiles(columns[METRIC.chosen_q.index].map(Math.log), []));
  const aggregates: Aggregates[] = [];
  for (const { index, featured } of METRICS) if (featured) aggregates[index] = computeAggregates(columns[index]);
  const parts = { aggregates, meanLogQ, text: trace.text };
  const values = new Float64Array(FEATURE_IDS.length);
  let i = 0;
  for (const { compute } of FEATURES) values[i++] = compute(parts);
  for (const { compute } of SEQUENCE_METRICS) values[i++] = compute(trace.steps, surprisals);
  return values.map((value) => (Number.isFinite(value) ? value : Number.NaN));
}
