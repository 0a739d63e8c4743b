import { ascending, group, median, quantile, sum } from "d3-array";
import * as z from "zod/mini";
import { isKnown, mean } from "../math/aggregates.ts";
import { bootstrapMean, type Estimate } from "../math/bootstrap.ts";
import { correlate, forRanking, fractionalRanks, pairScore, type Rows } from "../math/statistics.ts";
import { CONTROL_IDS } from "../metrics/columns.ts";
import { FEATURE_IDS } from "../metrics/features.ts";
import { summaryValue, type TraceSummary } from "../metrics/summary.ts";
import type { Ranking } from "../study/rankings.ts";
import type { Rating } from "../study/ratings.ts";
import { type Condition, pickConditions } from "../trace/condition.ts";
import { distinctConditions } from "../trace/setups.ts";
import { ConditionAxis, type Place } from "./axis.ts";
import { type Ballot, gatherBallots } from "./ballots.ts";
import { chooseDefaultConditions } from "./default-conditions.ts";
import { RatingAnalysis } from "./rating-analysis.ts";
import { makeValueReader } from "./value-reader.ts";

/** Anything that has a number for each prompt and condition. Every statistic is of one series, or between two. */
export const seriesSchema = z.union([
  /** A feature, a diagnostic or a control; in the main variant, unless another is named. */
  z.strictObject({ value: z.string(), variant: z.optional(z.string()) }),
  /** A feature cut at one threshold: 1 for the study's hottest-looking traces, as many as one condition has. */
  z.strictObject({ flag: z.string() }),
  /** Ranks: a panel's mean, one rater's, or the mean without one rater. */
  z.strictObject({ panel: z.string(), rater: z.optional(z.string()), without: z.optional(z.string()) }),
]);
export type Series = z.infer<typeof seriesSchema>;

/** The share of a study's prompts, from its start, that fixes a feature's direction: 150 of the paper's 500. */
const FITTED_SHARE = 0.3;

export interface AnalysisInput {
  /** The prompts to use, in order, and where they are only some, all of the study's. */
  prompts: string[];
  studyPrompts?: string[];
  /** The conditions to compare, as `pickConditions` takes them, in place of the default ones. */
  conditions?: string[];
  /** The name of the main variant, and the summaries of every variant at hand. */
  variant: string;
  summaries: Map<string, TraceSummary[]>;
  rankings: Ranking[];
  ratings?: Rating[];
}

/** The mean of the known values. They are sorted first, so that their order cannot move its last digit. */
function average(values: number[]): number {
  return values.length === 1 ? values[0] : mean(values.filter(isKnown).sort(ascending));
}

/** What is the same whichever prompts are analysed. */
function surveyStudy({ conditions: names, variant, summaries, rankings }: AnalysisInput) {
  const all = summaries.get(variant) ?? [];
  const ballots = gatherBallots(rankings, all);
  const conditions = distinctConditions(all.map(({ condition }) => condition));
  const picked = names?.length ? pickConditions(conditions, names) : undefined;
  const groupSamples = (own: TraceSummary[]) =>
    group(
      own.toSorted((a, b) => (a.sample ?? 0) - (b.sample ?? 0)),
      ({ condition }) => condition?.id,
      ({ prompt_id }) => prompt_id,
    );
  return {
    conditions,
    picked,
    axis: new ConditionAxis(picked ?? chooseDefaultConditions(conditions, ballots)),
    samples: new Map([...summaries].map(([name, own]) => [name, groupSamples(own)])),
    ballots: group(
      ballots,
      ({ panel }) => panel,
      ({ rater }) => rater,
      ({ prompt }) => prompt,
    ),
  };
}

/**
 * The statistics of some of a study's prompts, each computed once. The page and `analyze` both read them here. `p` is the
 * index of a prompt and `t` that of a compared condition. A prompt's samples under one condition are averaged.
 */
export class Analysis {
  readonly prompts: string[];
  readonly variant: string;
  /** Every trace of these prompts, in the main variant. */
  readonly summaries: TraceSummary[];
  readonly studyConditions: Condition[];
  /** Those that have a row in Table 1 and in the report: all, unless some were picked. */
  readonly listed: Condition[];
  /** Those that are compared, and the temperature of each. */
  readonly axis: ConditionAxis;
  readonly temperatures: number[];
  /** Each panel's raters, with the mean fractional ranks of their whole ballots. A prompt without one is a row of NaN. */
  readonly panels = new Map<string, Map<string, Rows>>();
  partialBallots = 0;
  /** The whole study's first prompts, which `heldOut` fits on whatever the filter. */
  readonly fittedPrompts: Set<string>;
  /** By panel, the ids of the traces that its whole ballots rank. */
  private readonly rankedTraces = new Map<string, Set<string>>();
  private readonly known = new Map<string, unknown>();

  constructor(
    private readonly input: AnalysisInput,
    private readonly study = surveyStudy(input),
  ) {
    const { prompts, studyPrompts = prompts, variant, summaries } = input;
    const used = new Set(prompts);
    this.prompts = prompts;
    this.variant = variant;
    this.summaries = (summaries.get(variant) ?? []).filter((summary) => used.has(summary.prompt_id));
    this.studyConditions = study.conditions;
    this.listed = study.picked ?? study.conditions;
    this.axis = study.axis;
    this.temperatures = this.axis.conditions.map(({ sampler }) => sampler.temperature);
    this.fittedPrompts = new Set(studyPrompts.slice(0, Math.round(FITTED_SHARE * studyPrompts.length)));
    for (const [panel, raters] of study.ballots) this.addPanel(panel, raters);
  }

  /** The same analysis, of other prompts of the study. */
  withPrompts(prompts: string[]): Analysis {
    const { studyPrompts = this.prompts } = this.input;
    return new Analysis({ ...this.input, prompts, studyPrompts }, this.study);
  }

  private addPanel(panel: string, ballots: Map<string, Map<string, Ballot[]>>): void {
    const { conditions } = this.axis;
    const ranked = new Set<string>();
    const readBallot = (ballot: Ballot, p: number) => {
      const cells = conditions.map(({ id }) => ballot.ranks.filter(({ trace }) => trace.condition?.id === id));
      if (cells.every((cell) => cell.length > 0)) {
        for (const cell of cells) for (const { trace } of cell) ranked.add(trace.trace_id);
        return fractionalRanks(cells.map((cell) => average(cell.map(({ rank }) => rank))));
      }
      if (this.samples()[p].every((cell) => cell.length > 0)) this.partialBallots++;
      return conditions.map(() => Number.NaN);
    };
    const raters = [...ballots].map(([rater, byPrompt]): [string, Rows] => {
      const cast = this.prompts.map((id, p) => byPrompt.get(id)?.map((ballot) => readBallot(ballot, p)) ?? []);
      return [rater, cast.map((ranks) => conditions.map((_, t) => average(ranks.map((row) => row[t]))))];
    });
    this.panels.set(panel, new Map(raters.filter(([, rows]) => rows.some((row) => row.some(isKnown)))));
    this.rankedTraces.set(panel, ranked);
  }

  /** The traces against their ratings: those of the picked conditions, or else all, even any that are no samples. */
  get ratings(): RatingAnalysis {
    return this.once("ratings", () => {
      const { conditions, ratings = [] } = this.input;
      const isPicked = ({ condition }: TraceSummary) => this.listed.some(({ id }) => id === condition?.id);
      return new RatingAnalysis(conditions?.length ? this.summaries.filter(isPicked) : this.summaries, ratings);
    });
  }

  has(variant: string): boolean {
    return this.input.summaries.has(variant);
  }

  /** Each prompt's samples under any of the study's conditions, in the order of their numbers. */
  samplesUnder({ id }: Condition, variant = this.variant): TraceSummary[][] {
    const byPrompt = this.study.samples.get(variant)?.get(id);
    return this.prompts.map((prompt) => byPrompt?.get(prompt) ?? []);
  }

  /** The samples by prompt, and then by compared condition. */
  samples(variant = this.variant): TraceSummary[][][] {
    return this.once(["samples", variant], () => {
      const columns = this.axis.conditions.map((condition) => this.samplesUnder(condition, variant));
      return this.prompts.map((_, p) => columns.map((column) => column[p]));
    });
  }

  /** The same in one list. */
  get compared(): TraceSummary[] {
    return this.once("compared", () => this.samples().flat(2));
  }

  /** Those that count `against` a panel: the ones that it ranked, since its ranks say nothing of the others. */
  countedSamples(against: Series | undefined, variant = this.variant): TraceSummary[][][] {
    const panel = against && "panel" in against ? against.panel : undefined;
    const ranked = panel === undefined ? undefined : this.rankedTraces.get(panel);
    if (!ranked) return this.samples(variant);
    const isRanked = ({ trace_id }: TraceSummary) => ranked.has(trace_id);
    return this.once(["counted", panel, variant], () =>
      this.samples(variant).map((row) => row.map((cell) => (cell.some(isRanked) ? cell.filter(isRanked) : cell))),
    );
  }

  /** The features at hand, which in an overview are only some, and the controls. */
  featureIds(): string[] {
    const columns = this.summaries[0]?.columns;
    return [...FEATURE_IDS.filter((id) => columns?.has(id)), ...CONTROL_IDS];
  }

  /** Those who ranked at least one of these prompts whole. */
  raters(panel: string): string[] {
    return [...(this.panels.get(panel)?.keys() ?? [])];
  }

  rows(series: Series, against?: Series): Rows {
    return this.once(["rows", series, against], () => {
      if ("flag" in series) return this.flagged(series.flag, against);
      if ("panel" in series) {
        const ballots = [...(this.panels.get(series.panel) ?? [])]
          .filter(([rater]) => rater === (series.rater ?? rater) && rater !== series.without)
          .map(([, rows]) => rows);
        return this.prompts.map((_, p) =>
          this.temperatures.map((_, t) => mean(ballots.map((rows) => rows[p][t]).filter(isKnown))),
        );
      }
      const read = makeValueReader(series.value, Math.max(...this.temperatures));
      return this.countedSamples(against, series.variant).map((row) => row.map((cell) => average(cell.map(read))));
    });
  }

  /** A series' known values under the condition with this index. */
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
  pooled({ value, variant }: { value: string; variant?: string }, t: number): number {
    const read = (trace: TraceSummary) => summaryValue(trace, value);
    const cells = this.samples(variant).map((row) => (row[t] ?? []).filter((trace) => isKnown(read(trace))));
    const perPrompt = (count: (trace: TraceSummary) => number) =>
      mean(cells.map((cell) => sum(cell.map(count).sort(ascending))));
    return perPrompt((trace) => trace.positions * read(trace)) / perPrompt((trace) => trace.positions);
  }

  correlation(a: Series, b: Series) {
    return this.once(["correlation", a, b], () => correlate(this.rows(a, b), this.rows(b), this.axis.keys));
  }

  /**
   * Fixes on the study's first prompts whether the lower or the higher value wins between two conditions, and scores
   * that rule on each of the others. Without a ballot among the first there is no rule.
   */
  heldOut(series: Series, against: Series, pair: [Place, Place]): { lowerWins?: boolean; scores: number[] } {
    const first = this.once("first", () => this.withPrompts([...this.fittedPrompts]));
    const [i, j] = pair.map((place) => this.axis.find(place));
    const [before, scores] = [first, this].map((part) => {
      const ranks = part.rows(against);
      return part.rows(series, against).map((row, p) => pairScore(row.map(forRanking), ranks[p], i, j));
    });
    const isFitted = (p: number) => this.fittedPrompts.has(this.prompts[p]);
    const fitted = mean(before.filter(isKnown));
    if (!isKnown(fitted)) return { scores: scores.map(() => Number.NaN) };
    const lowerWins = fitted >= 0.5;
    return { lowerWins, scores: scores.map((score, p) => (isFitted(p) ? Number.NaN : lowerWins ? score : 1 - score)) };
  }

  /** The threshold is a quantile of the feature itself, so no ranking has a say in it. */
  private flagged(value: string, against?: Series): Rows {
    const count = this.temperatures.length;
    const typical = (t: number) => median(this.column({ value }, t)) ?? 0;
    const sign = typical(count - 1) < typical(0) ? -1 : 1;
    const rows = this.rows({ value }, against).map((row) => row.map((v) => sign * v));
    const threshold = quantile(rows.flat(), 1 - 1 / count) ?? 0;
    return rows.map((row) => row.map((v) => (isKnown(v) ? Number(v > threshold) : v)));
  }

  /** Computes a statistic when it is first asked for by its key. */
  once<T>(key: unknown, compute: () => T): T {
    const name = JSON.stringify(key);
    if (!this.known.has(name)) this.known.set(name, compute());
    return this.known.get(name) as T;
  }
}
