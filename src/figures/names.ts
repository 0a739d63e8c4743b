import type { Series } from "../analysis/analysis.ts";
import { METRICS } from "../metrics/metrics.ts";
import { SEQUENCE_METRICS } from "../metrics/sequence.ts";
import { parseVariant } from "../metrics/summary.ts";
import { count, percent, quantity } from "../util/format.ts";

export const NONE = "–";
const minus = (text: string) => text.replaceAll("-", "−");

export function fixed(value: number | null | undefined, digits = 3): string {
  if (value === null || value === undefined || Number.isNaN(value)) return NONE;
  return minus(value.toFixed(digits).replace(/^-(?=[0.]+$)/, ""));
}

export const rho = (value: number) => fixed(value);

export function bracket(interval: [number, number] | null | undefined): string | undefined {
  return interval ? `[${interval.map(rho).join(", ")}]` : undefined;
}

const MEANINGS = new Map([
  ...SEQUENCE_METRICS.map(({ id, meaning }) => [id, meaning] as const),
  ["self_perplexity", "How surprised the sampler was by its own text."],
  ["predictive_entropy", "The mean entropy of q."],
  ["top1_margin", "The mean lead of q’s favourite over the runner-up."],
  ["gzip_ratio", "How little the text compresses."],
  ["control_hottest", "A control: 1 for the hottest trace, and 0 for the others."],
  ["control_temperature", "A control: the temperature itself."],
]);

const AGGREGATES = new Map([
  ["mean", "mean"],
  ["median", "median"],
  ["p10", "10th percentile"],
  ["p90", "90th percentile"],
  ["max", "maximum"],
  ["min", "minimum"],
]);

/** The metric that a feature aggregates. */
export function findMetric(id: string) {
  return METRICS.find((metric) => metric.id === id.split("__")[0]);
}

/** The audit's values in words. `$1` and `$2` stand for what the id says. */
const AUDIT_MEANINGS: [RegExp, string][] = [
  [/^appended__mean$/, "The share of a trace’s tokens that were drawn from outside the top K."],
  [/^censored(\d+)_([pq])__mean$/, "The share of a trace’s positions where the head holds under $1% of $2."],
  [/^leakage90__mean_if_(.+)$/, "A trace’s mean leakage, had T been $1 at each of its recorded positions."],
  [/^past100__mean$/, "The share of a trace’s tokens that were drawn from past rank 100."],
  [/^past100__mean_if_(.+)$/, "The mean chance of a draw from past rank 100, had T been $1 at each recorded position."],
  [/^leakage90__from_(\d+)$/, "Mean leakage in the stretch of a trace that starts at token $1."],
  [/^n90_p__from_(\d+)$/, "The plausible set’s mean size in the stretch of a trace that starts at token $1."],
];

/** Prints a value as the figures do: the audit's shares as percentages, and features as they are. */
export function valueFormat(id = ""): (value: number) => string {
  return /^(appended|past100|censored|leakage|outside_p)/.test(id) ? percent : quantity;
}

export function scopeName(variant: string): string {
  const { scope, k } = parseVariant(variant);
  return scope === "full" ? "whole vocabulary" : `head scope${k ? `, cut to K = ${k}` : ""}`;
}

/** A feature in plain words. */
export function explainColumn(id: string): string {
  const audit = AUDIT_MEANINGS.find(([pattern]) => pattern.test(id));
  if (audit) return id.replace(...audit);
  const [metric, aggregate] = [findMetric(id), AGGREGATES.get(id.split("__")[1])];
  if (!metric || !aggregate) return MEANINGS.get(id) ?? "";
  return `${metric.label}: its ${aggregate} over a trace. ${metric.meaning}`;
}

export function seriesName(series: Series): string {
  if ("flag" in series) return `${series.flag}, cut at a threshold`;
  if ("value" in series) return series.value + (series.variant ? ` (${scopeName(series.variant)})` : "");
  if (series.rater !== undefined) return `${series.rater}’s rank`;
  return `panel ${series.panel}’s rank${series.without === undefined ? "" : ` without ${series.without}`}`;
}

export const whole = (value: number | null | undefined) => (typeof value === "number" ? count(value) : NONE);
