import { group, median, quantile } from "d3-array";
import * as z from "zod/mini";
import { isKnown, mean } from "../math/aggregates.ts";
import { bootstrapMean, type Estimate } from "../math/bootstrap.ts";
import { correlate, forRanking, fractionalRanks, pairScore, type Rows } from "../math/statistics.ts";
import { CONTROL_IDS, CONTROLS } from "../metrics/columns.ts";
import { FEATURE_IDS } from "../metrics/features.ts";
import { summaryValue, type TraceSummary } from "../metrics/summary.ts";
import type { Ranking } from "../study/rankings.ts";
import type { Rating } from "../study/ratings.ts";
import { RatingAnalysis } from "./rating-analysis.ts";

/** Anything that has a number for each prompt and temperature. Every statistic is of one series, or between two. */
export const seriesSchema = z.union([
  /** A feature, a diagnostic or a control; in the main variant, unless another is named. */
  z.strictObject({ value: z.string(), variant: z.optional(z.string()) }),
  /** A feature cut at one threshold: 1 for the study's hottest-looking traces, as many as one temperature has. */
  z.strictObject({ flag: z.string() }),
  /** Ranks: a panel's mean, one rater's, or the mean without one rater. */
  z.strictObject({ panel: z.string(), rater: z.optional(z.string()), without: z.optional(z.string()) }),
]);
export type Series = z.infer<typeof seriesSchema>;

/** The share of a study's prompts, from its start, that fixes a feature's direction: 150 of the paper's 500. */
const FITTED_SHARE = 0.3;

export interface AnalysisInput {
  temperatures: number[];
  /** The prompts to use, in order. */
  prompts: string[];
  /** The name of the main variant, and the summaries of every variant at hand. */
  variant: string;
  summaries: Map<string, TraceSummary[]>;
  rankings: Ranking[];
  ratings?: Rating[];
}

/** The statistics of some of a study's prompts, each computed once. The page and `analyze` both read them here. */
export class Analysis {
  readonly temperatures: number[];
  readonly prompts: string[];
  readonly variant: string;
  /** Each panel's raters, with their fractional ranks. A missing or partial ballot is a row of NaN. */
  readonly panels = new Map<string, Map<string, Rows>>();
  partialBallots = 0;
  /** The whole study's first prompts, which `heldOut` fits on whatever the filter. */
  readonly fittedPrompts: Set<string>;
  private readonly grids = new Map<string, (TraceSummary | undefined)[][]>();
  private readonly known = new Map<string, unknown>();

  constructor(private readonly input: AnalysisInput) {
    const { temperatures, prompts, variant, summaries, rankings } = input;
    this.temperatures = temperatures;
    this.prompts = prompts;
    this.variant = variant;
    const arrange = <T extends { prompt_id: string; temperature: number }>(items: T[]) => {
      const byPrompt = group(items, (item) => item.prompt_id);
      return prompts.map((id) => temperatures.map((t) => byPrompt.get(id)?.find((item) => item.temperature === t)));
    };
    for (const [name, list] of summaries) this.grids.set(name, arrange(list.filter((summary) => summary.primary)));

    const all = [...new Set(summaries.get(variant)?.map((summary) => summary.prompt_id))];
    this.fittedPrompts = new Set(all.slice(0, Math.round(FITTED_SHARE * all.length)));

    const traces = this.traces();
    for (const [panel, own] of group(rankings, (row) => row.panel)) {
      const ballots = [...group(own, (row) => row.rater)].map(([rater, rows]): [string, Rows] => [
        rater,
        arrange(rows).map((ballot, p) => {
          if (ballot.some(Boolean) && !ballot.every(Boolean)) this.partialBallots++;
          const isComplete = ballot.every(Boolean) && traces[p].every(Boolean);
          return isComplete ? fractionalRanks(ballot.map((row) => row?.rank ?? 0)) : ballot.map(() => Number.NaN);
        }),
      ]);
      this.panels.set(panel, new Map(ballots.filter(([, rows]) => rows.some((row) => isKnown(row[0])))));
    }
  }

  /** Every trace of these prompts against its ratings, even one that no table has a place for. */
  get ratings(): RatingAnalysis {
    return this.once("ratings", () => {
      const { summaries, variant, ratings = [] } = this.input;
      const prompts = new Set(this.prompts);
      const traces = summaries.get(variant)?.filter(({ prompt_id }) => prompts.has(prompt_id));
      return new RatingAnalysis(traces ?? [], ratings);
    });
  }

  has(variant: string): boolean {
    return this.grids.has(variant);
  }

  traces(variant = this.variant): (TraceSummary | undefined)[][] {
    return this.grids.get(variant) ?? this.prompts.map(() => this.temperatures.map(() => undefined));
  }

  /** The features at hand, which in an overview are only some, and the controls. */
  featureIds(): string[] {
    const columns = this.traces().flat().find(Boolean)?.columns;
    return [...FEATURE_IDS.filter((id) => columns?.has(id)), ...CONTROL_IDS];
  }

  /** Those who ranked at least one of these prompts whole. */
  raters(panel: string): string[] {
    return [...(this.panels.get(panel)?.keys() ?? [])];
  }

  rows(series: Series): Rows {
    return this.once(["rows", series], () => {
      if ("flag" in series) return this.flagged(series.flag);
      if ("panel" in series) {
        const ballots = [...(this.panels.get(series.panel) ?? [])]
          .filter(([rater]) => rater === (series.rater ?? rater) && rater !== series.without)
          .map(([, rows]) => rows);
        return this.prompts.map((_, p) =>
          this.temperatures.map((_, t) => mean(ballots.map((rows) => rows[p][t]).filter(isKnown))),
        );
      }
      const control = CONTROLS.find(({ id }) => id === series.value)?.compute;
      const hottest = Math.max(...this.temperatures);
      const read = (trace: TraceSummary) => control?.(trace.temperature, hottest) ?? summaryValue(trace, series.value);
      return this.traces(series.variant).map((row) => row.map((trace) => (trace ? read(trace) : Number.NaN)));
    });
  }

  /** A series' known values at the temperature with this index. */
  column(series: Series, t: number): number[] {
    return this.rows(series)
      .map((row) => row[t])
      .filter(isKnown);
  }

  /** Their mean, with its interval. */
  mean(series: Series, t: number): Estimate {
    return this.once(["mean", series, t], () => bootstrapMean(this.column(series, t)));
  }

  /** The mean over positions, not over traces, of a value that is itself a mean over its trace. */
  pooled(series: Series, t: number): number {
    const weights = this.rows(series).map((row, p) => (isKnown(row[t]) ? (this.traces()[p][t]?.positions ?? 0) : 0));
    return mean(this.rows(series).map((row, p) => weights[p] && weights[p] * row[t])) / mean(weights);
  }

  correlation(a: Series, b: Series) {
    return this.once(["correlation", a, b], () => correlate(this.rows(a), this.rows(b), this.temperatures));
  }

  /**
   * Fixes on the study's first prompts whether the lower or the higher value wins between two temperatures, and scores
   * that rule on each of the others. Without a ballot among the first there is no rule.
   */
  heldOut(series: Series, against: Series, pair: [number, number]): { lowerWins?: boolean; scores: number[] } {
    const first = this.once("first", () => new Analysis({ ...this.input, prompts: [...this.fittedPrompts] }));
    const [i, j] = pair.map((temperature) => this.temperatures.indexOf(temperature));
    const [before, scores] = [first, this].map((part) => {
      const ranks = part.rows(against);
      return part.rows(series).map((row, p) => pairScore(row.map(forRanking), ranks[p], i, j));
    });
    const isFitted = (p: number) => this.fittedPrompts.has(this.prompts[p]);
    const fitted = mean(before.filter(isKnown));
    if (!isKnown(fitted)) return { scores: scores.map(() => Number.NaN) };
    const lowerWins = fitted >= 0.5;
    return { lowerWins, scores: scores.map((score, p) => (isFitted(p) ? Number.NaN : lowerWins ? score : 1 - score)) };
  }

  /** The threshold is a quantile of the feature itself, so no ranking has a say in it. */
  private flagged(value: string): Rows {
    const count = this.temperatures.length;
    const typical = (t: number) => median(this.column({ value }, t)) ?? 0;
    const sign = typical(count - 1) < typical(0) ? -1 : 1;
    const rows = this.rows({ value }).map((row) => row.map((v) => sign * v));
    const threshold = quantile(rows.flat(), 1 - 1 / count) ?? 0;
    return rows.map((row) => row.map((v) => (isKnown(v) ? Number(v > threshold) : v)));
  }

  private once<T>(key: unknown, compute: () => T): T {
    const name = JSON.stringify(key);
    if (!this.known.has(name)) this.known.set(name, compute());
    return this.known.get(name) as T;
  }
}
