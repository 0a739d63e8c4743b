import { ascending, group, max, rollup } from "d3-array";
import { isKnown, mean } from "../math/aggregates.ts";
import { clusterInterval, type Interval } from "../math/bootstrap.ts";
import { forRanking } from "../math/statistics.ts";
import { prepareSpearman } from "../math/weighted-spearman.ts";
import type { TraceSummary } from "../metrics/summary.ts";
import type { Rating } from "../study/ratings.ts";
import { makeValueReader } from "./value-reader.ts";

/** What one panel made of the traces on one criterion. */
export interface Scores {
  panel: string;
  criterion: string;
  raters: string[];
  /** The traces that it scored, each with the mean of its raters' scores. */
  traces: { trace: TraceSummary; score: number }[];
}

export const countPrompts = ({ traces }: Scores) => new Set(traces.map(({ trace }) => trace.prompt_id)).size;

/** Gives a function that reads a trace's score, if it has one. */
export function makeScoreReader(scores: Scores | undefined): (trace: TraceSummary) => number | undefined {
  const byTrace = new Map(scores?.traces.map(({ trace, score }) => [trace.trace_id, score]));
  return ({ trace_id }) => byTrace.get(trace_id);
}

/** Twelve digits, so that the rounding of a sum breaks no tie, whatever the scale. */
const meanScore = (rows: Rating[]) => Number(mean(rows.map(({ score }) => score)).toPrecision(12));

/** Sets the features of some traces against their ratings. No number depends on the order of the traces or the rows. */
export class RatingAnalysis {
  /** By panel, and then by criterion. */
  readonly scores: Scores[];
  private readonly intervals = new WeakMap<Scores, Map<string, Interval | null>>();

  constructor(
    readonly traces: TraceSummary[],
    ratings: Rating[],
  ) {
    const ids = new Set(traces.map(({ trace_id }) => trace_id));
    const own = ratings.filter(({ trace_id }) => ids.has(trace_id));
    own.sort((a, b) => ascending(a.panel, b.panel) || ascending(a.criterion, b.criterion));
    this.scores = [...group(own, ({ panel, criterion }) => JSON.stringify([panel, criterion])).values()].map((rows) => {
      const means = rollup(rows, meanScore, ({ trace_id }) => trace_id);
      const scored = traces.map((trace) => ({ trace, score: means.get(trace.trace_id) ?? Number.NaN }));
      const [{ panel, criterion }] = rows;
      const raters = [...new Set(rows.map(({ rater }) => rater))].sort();
      return { panel, criterion, raters, traces: scored.filter(({ score }) => isKnown(score)) };
    });
  }

  /** Spearman's ρ across the `n` scored traces that have this feature. Positive means that more goes with more. */
  correlation(scores: Scores, feature: string): { n: number; rho: number | null } {
    const { traces, spearman } = this.pair(scores, feature);
    const rho = spearman(new Float64Array(traces.length).fill(1));
    return { n: traces.length, rho: isKnown(rho) ? rho : null };
  }

  /**
   * Its interval. A prompt's traces are alike, so they are resampled together. Where all answer one prompt, they are
   * resampled one by one, and the interval holds for that prompt alone.
   */
  interval(scores: Scores, feature: string): Interval | null {
    const known = this.intervals.get(scores) ?? new Map<string, Interval | null>();
    this.intervals.set(scores, known);
    if (!known.has(feature)) {
      const { traces, spearman } = this.pair(scores, feature);
      const unit = countPrompts(scores) === 1 ? "trace_id" : "prompt_id";
      const clusters = traces.map((trace) => trace[unit]);
      known.set(feature, clusterInterval(clusters, spearman));
    }
    return known.get(feature) ?? null;
  }

  /** The correlations by panel, then by criterion, then by feature. */
  report(features: string[]) {
    const byFeature = (scores: Scores) => Object.fromEntries(features.map((id) => [id, this.correlation(scores, id)]));
    const byCriterion = (own: Scores[]) => Object.fromEntries(own.map((one) => [one.criterion, byFeature(one)]));
    return Object.fromEntries(rollup(this.scores, byCriterion, ({ panel }) => panel));
  }

  private pair({ traces }: Scores, feature: string) {
    const read = makeValueReader(feature, max(traces, ({ trace }) => trace.temperature) ?? 0);
    const known = traces
      .map(({ trace, score }) => ({ trace, score, value: forRanking(read(trace)) }))
      .filter(({ value }) => isKnown(value));
    const [values, scores] = [known.map(({ value }) => value), known.map(({ score }) => score)];
    return { traces: known.map(({ trace }) => trace), spearman: prepareSpearman(values, scores) };
  }
}
