import { gzipSync } from "fflate";
import { type Aggregates, computeAggregates, knownPercentiles, mean } from "../math/aggregates.ts";
import type { Scope } from "../math/distribution.ts";
import type { Trace } from "../trace/trace.ts";
import { utf8 } from "../util/strings.ts";
import { APART_FEATURES, type Apart, measureApart } from "./apart.ts";
import type { Column } from "./column.ts";
import { measureTrace, OF_Q } from "./kernel.ts";
import { METRIC, METRICS } from "./metrics.ts";
import { SEQUENCE_METRICS } from "./sequence.ts";

/** Raise this when a feature or a diagnostic is added or changes, so that stored ones are computed again. */
export const FEATURES_VERSION = 4;

const AGGREGATORS: [keyof Aggregates, name: string][] = [
  ["mean", "mean"],
  ["median", "median"],
  ["p10", "10th percentile"],
  ["p90", "90th percentile"],
  ["max", "maximum"],
  ["min", "minimum"],
];

/** What features are made from. */
interface Measurements {
  trace: Trace;
  /** By `Metric.index`. */
  aggregates: Aggregates[];
  meanLogQ: number;
  surprisals: Float64Array;
  apart: Apart;
}

type Feature = Column & { compute(measurements: Measurements): number };

const AGGREGATES = METRICS.filter((metric) => metric.hasFeatures).flatMap((metric) =>
  AGGREGATORS.filter(([key]) => key !== "min" || metric.isDrawn).map(
    ([key, name]): Feature => ({
      id: `${metric.id}__${key}`,
      name: `${metric.name}, ${name}`,
      meaning: metric.meaning,
      unit: metric.unit,
      kind: "feature",
      metric,
      compute: ({ aggregates }) => aggregates[metric.index][key],
    }),
  ),
);

function gzipRatio(text: string): number {
  const bytes = utf8(text);
  return bytes.length ? gzipSync(bytes, { level: 9, mtime: 0 }).length / bytes.length : Number.NaN;
}

const BASELINES: Omit<Feature, "kind">[] = [
  {
    id: "self_perplexity",
    name: "Sampler’s own surprise",
    meaning: "How surprised the sampler was by its own text.",
    unit: "number",
    compute: ({ meanLogQ }) => Math.exp(-meanLogQ),
  },
  {
    id: "predictive_entropy",
    name: "Typical uncertainty",
    meaning: "The mean entropy of q.",
    unit: "nats",
    compute: ({ aggregates }) => aggregates[METRIC.entropy_q.index].mean,
  },
  {
    id: "top1_margin",
    name: "Favourite’s typical lead",
    meaning: "The mean lead of q’s favourite over the runner-up.",
    unit: "probability",
    compute: ({ aggregates }) => aggregates[METRIC.margin_q.index].mean,
  },
  {
    id: "gzip_ratio",
    name: "Compressed size",
    meaning: "How little the text compresses.",
    unit: "number",
    compute: ({ trace }) => gzipRatio(trace.text),
  },
];

export const FEATURES: Feature[] = [
  ...AGGREGATES,
  ...BASELINES.map((baseline): Feature => ({ ...baseline, kind: "baseline" })),
  ...SEQUENCE_METRICS.map(
    ({ compute, ...column }): Feature => ({
      ...column,
      kind: "sequence",
      compute: ({ trace, surprisals }) => compute(trace.steps, surprisals),
    }),
  ),
  ...APART_FEATURES.map(
    ({ compute, ...column }): Feature => ({
      ...column,
      kind: "sequence",
      compute: ({ apart }) => compute(apart),
    }),
  ),
];
export const BASELINE_IDS = BASELINES.map(({ id }) => id);
export const FEATURE_IDS = FEATURES.map(({ id }) => id);

/** A trace's features in the order of `FEATURE_IDS`. One that is undefined is NaN. `apart` needs its heads uncut. */
export function computeFeatures(trace: Trace, scope: Scope, apart = measureApart(trace)): Float64Array {
  const columns = measureTrace(trace, scope);
  // q is unknown where the choice is close, so the other positions are no fair sample.
  if (columns[METRIC.entropy_q.index].includes(Number.NaN)) for (const index of OF_Q) columns[index].fill(Number.NaN);
  const surprisals = columns[METRIC.chosen_p.index].map((chance) => -Math.log(chance));
  const meanLogQ = mean(knownPercentiles(columns[METRIC.chosen_q.index].map(Math.log), []));
  const aggregates: Aggregates[] = [];
  for (const { index, hasFeatures } of METRICS) if (hasFeatures) aggregates[index] = computeAggregates(columns[index]);
  const measurements = { trace, aggregates, meanLogQ, surprisals, apart };
  const values = new Float64Array(FEATURES.length).map((_, i) => FEATURES[i].compute(measurements));
  return values.map((value) => (Number.isFinite(value) ? value : Number.NaN));
}
