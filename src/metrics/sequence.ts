// The metric table's second half: measures of a whole trace, which the paper names as a question for later work.
import type { Step } from "../trace/trace.ts";
import type { Column } from "./column.ts";

export interface SequenceMetric extends Omit<Column, "kind"> {
  formula: string;
  /** `surprisals` are −log p(drawn) by position, and NaN where the source hid it. */
  compute(steps: Step[], surprisals: Float64Array): number;
}

/** The share of the runs of `length` tokens that are distinct. */
function distinctShare(steps: Step[], length: number): number {
  const count = steps.length - length + 1;
  if (count < 1) return Number.NaN;
  // A run is named by the position where it first came. That name and the next token's make the longer run's key.
  const seen = new Map<number, number>();
  const firstSeenAt = (key: number, position: number) => seen.get(key) ?? (seen.set(key, position) && position);
  const tokens = steps.map(({ id }, position) => firstSeenAt(id, position));
  const runs = [...tokens];
  for (let last = 1; last < length; last++) {
    seen.clear();
    for (let i = 0; i < count; i++) runs[i] = firstSeenAt(runs[i] * steps.length + tokens[i + last], i);
  }
  return seen.size / count;
}

/** The sum of products of deviations `lag` apart, over the number of known values. */
function autocovariance(values: Float64Array, lag: number): number {
  let [sum, count, products] = [0, 0, 0];
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    sum += value - (values[0] || 0);
    count++;
  }
  // Taken from the first value, so that a constant series has no variance whatever the rounding.
  const centre = (values[0] || 0) + sum / count;
  for (let i = lag; i < values.length; i++) products += (values[i] - centre) * (values[i - lag] - centre) || 0;
  return products / count;
}

export const SEQUENCE_METRICS: SequenceMetric[] = [
  {
    id: "repeated_trigrams",
    name: "Repeated phrases",
    unit: "probability",
    formula: "1 − distinct runs of three tokens / all such runs",
    meaning: "How much the text repeats its own phrases.",
    compute: (steps) => 1 - distinctShare(steps, 3),
  },
  {
    id: "distinct_tokens",
    name: "Variety of tokens",
    unit: "probability",
    formula: "distinct tokens / tokens",
    meaning: "How varied the text’s words are. It falls as a text grows.",
    compute: (steps) => distinctShare(steps, 1),
  },
  {
    id: "surprisal_variance",
    name: "Unevenness of surprise",
    unit: "number",
    formula: "the variance of −log p(drawn)",
    meaning: "How unevenly surprise is spread over the text.",
    compute: (_, surprisals) => autocovariance(surprisals, 0),
  },
  {
    id: "surprisal_autocorrelation",
    name: "Runs of surprise",
    unit: "number",
    formula: "the autocorrelation of −log p(drawn), one token apart",
    meaning: "Whether surprising tokens come in runs.",
    compute: (_, surprisals) => autocovariance(surprisals, 1) / autocovariance(surprisals, 0),
  },
  {
    id: "not_top_share",
    name: "Draws other than the favourite",
    unit: "probability",
    formula: "draws with a rank above 1 / tokens",
    meaning: "How often the draw was not the model’s favourite.",
    compute: (steps) => steps.filter(({ rank }) => rank !== 1).length / steps.length,
  },
  {
    id: "length",
    name: "Length",
    unit: "tokens",
    formula: "tokens, the end token included",
    meaning: "How long the text is, up to the study’s limit.",
    compute: (steps) => steps.length,
  },
];

export const SEQUENCE_IDS = SEQUENCE_METRICS.map(({ id }) => id);
