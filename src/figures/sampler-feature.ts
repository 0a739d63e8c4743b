// Whether the paper's top feature still follows creativity once the tail is cut.
import { countPrompts } from "../analysis/rating-analysis.ts";
import { isKnown } from "../math/aggregates.ts";
import { APART_AT, HELD_FOR } from "../metrics/apart.ts";
import { TOP_FEATURE } from "../metrics/paper-features.ts";
import { summaryValue, type TraceSummary } from "../metrics/summary.ts";
import type { FigureInput } from "./context.ts";
import { fixed } from "./format.ts";
import { warnOfFewPrompts } from "./ratings.ts";
import { describeSamplerStudy, describeScorers, findSamplerStudy, findScores, NO_RATINGS } from "./sampler-study.ts";
import type { BarGroup, BarRow, FigureSpec } from "./spec.ts";

/** A text without a tail has neither value. */
const holdsTogether = (trace: TraceSummary) =>
  isKnown(summaryValue(trace, HELD_FOR.id)) && !isKnown(summaryValue(trace, APART_AT.id));

const GROUPS = [
  { title: "The top feature, on all texts", feature: TOP_FEATURE, tone: "feature", only: () => true },
  { title: "The same, on texts that hold together", feature: TOP_FEATURE, tone: "feature", only: holdsTogether },
  { title: "Temperature alone, on all texts", feature: "control_temperature", tone: "control", only: () => true },
] as const;

/** In the paper, a wider plausible set goes with less creativity. A weaker ρ than this often rests on a text or two. */
const WEAKEST = -0.3;
const follows = ({ value = 0, interval }: BarRow) => value <= WEAKEST && Boolean(interval && interval[1] < 0);

function stateFinding(criterion: string, [all, whole]: BarGroup[]): string {
  const tally = ({ rows }: BarGroup) => rows.filter(follows).length || "none";
  const finding = `The paper’s top feature follows ${criterion} under ${tally(all)} of ${all.rows.length} samplers`;
  if (!whole.rows.some(({ n }) => n)) return finding;
  return `${finding}, and under ${tally(whole)} once the texts that come apart are left out`;
}

export function samplerFeature(input: FigureInput): FigureSpec | undefined {
  const study = findSamplerStudy(input);
  if (!study) return;
  const { lacks, ...source } = describeSamplerStudy(study);
  const scores = findScores(study, "creativity") ?? study.scores.at(0);
  const caption = `Spearman’s ρ across the texts of one sampler, at all its temperatures, with a 95% interval that resamples prompts. The top feature is ${TOP_FEATURE}, the size of the plausible set at its 10th percentile. It follows the scores, as in the paper, where ρ is ${fixed(WEAKEST, 1)} or lower and its whole interval is below 0. A row is empty where the feature is the same for every text.`;
  if (!scores) return { ...source, title: "The top feature cannot be tested", caption, lacks: [NO_RATINGS] };
  const { ratings } = study.analysis;
  const groups = GROUPS.map(({ title, feature, tone, only }) => ({
    title,
    rows: study.samplers.map(({ label, conditions }): BarRow => {
      const counts = (trace: TraceSummary) => conditions.some(({ id }) => id === trace.condition?.id) && only(trace);
      const own = { ...scores, traces: scores.traces.filter(({ trace }) => counts(trace)) };
      const value = ratings.correlation(own, feature).rho ?? Number.NaN;
      return { label, tone, value, interval: ratings.interval(own, feature), n: countPrompts(own) };
    }),
  }));
  return {
    ...source,
    title: stateFinding(scores.criterion, groups),
    caption,
    chart: { kind: "bars", axis: `ρ with ${scores.criterion}`, format: "rho", domain: [-1, 1], groups },
    notes: [describeScorers(scores)],
    lacks: [...lacks, ...warnOfFewPrompts([scores])],
  };
}
