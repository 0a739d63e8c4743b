// Features against the scores of a study's ratings.
import { greatest, group } from "d3-array";
import { areAllSupplied } from "../analysis/left-out.ts";
import { countPrompts, type RatingAnalysis, type Scores } from "../analysis/rating-analysis.ts";
import { explainColumn, findColumn } from "../metrics/columns.ts";
import { BASELINE_IDS } from "../metrics/features.ts";
import { TABLE_2_FEATURES } from "../metrics/paper-features.ts";
import { count, plural } from "../util/format.ts";
import { chosenFeature, type FigureInput } from "./context.ts";
import { fixed, formatInterval, plainName } from "./format.ts";
import type { Cell, FigureSpec, Table } from "./spec.ts";

/** With fewer prompts or texts to resample than this, a bootstrap's interval tends to be too narrow. */
const FEW = 20;

/** A row for each feature, and a column for each panel's criterion. */
export function ratingTable(ratings: RatingAnalysis, columns: Scores[], features: string[]): Table {
  function correlate(scores: Scores, feature: string): Cell {
    const { n, rho } = ratings.correlation(scores, feature);
    const interval = ratings.interval(scores, feature);
    const aside = [formatInterval(interval), n < scores.traces.length && `n = ${count(n)}`].filter(Boolean).join(" ");
    return { text: fixed(rho), value: rho, interval, aside: aside || undefined };
  }
  return {
    kind: "table",
    columns: [
      { label: "feature" },
      ...columns.map(({ panel, criterion }) => ({ label: criterion, group: `Panel ${panel}` })),
    ],
    rows: features.map((feature) => [
      { text: feature, name: plainName(feature) },
      ...columns.map((scores) => correlate(scores, feature)),
    ]),
  };
}

/** Who scored how much. Criteria for which that is the same share a sentence. */
export function describeScores(ratings: RatingAnalysis, columns: Scores[]): string[] {
  const describe = (scores: Scores) =>
    `Panel ${scores.panel} (${plural(scores.raters.length, "rater")}) scored ${count(scores.traces.length)} of ${plural(ratings.traces.length, "trace")}, from ${plural(countPrompts(scores), "prompt")}`;
  const sentences = [...group(columns, describe)].map(
    ([sentence, same]) => `${sentence}, for ${same.map(({ criterion }) => criterion).join(", ")}.`,
  );
  const isMixed = ({ traces }: Scores) => new Set(traces.map(({ trace }) => !trace.left_out)).size > 1;
  return columns.some(isMixed)
    ? [...sentences, "Traces that are samples of no condition, such as supplied texts, count here too."]
    : sentences;
}

/** What the intervals cannot tell. */
export function warnOfFewPrompts(columns: Scores[]): string[] {
  const counts = columns.map(countPrompts);
  return [
    counts.includes(1) &&
      "Where all the scored texts answer one prompt, the interval resamples those texts, and holds for that prompt alone.",
    counts.some((n) => n > 1 && n < FEW) &&
      `With fewer than ${FEW} prompts to resample, an interval tends to be too narrow.`,
    columns.some(({ traces }, i) => counts[i] === 1 && traces.length < FEW) &&
      `With fewer than ${FEW} texts to resample, an interval tends to be too narrow.`,
  ].filter((note) => note !== false);
}

/** A study of supplied texts has no other figure, so it is told what this one needs. */
const UNRATED: FigureSpec = {
  title: "These texts have no ratings yet",
  caption: "Add a ratings CSV to the study with “thermoscope import ratings.csv --out STUDY”.",
};

/** There is no such figure unless some of the chosen traces have ratings from the chosen panel. */
export function ratingsFigure({
  analysis: { ratings, summaries },
  panel,
  choices,
}: FigureInput): FigureSpec | undefined {
  const columns = ratings.scores.filter((scores) => !panel || scores.panel === panel);
  if (columns.length === 0) return areAllSupplied(summaries) && !panel ? UNRATED : undefined;
  const chosen = chosenFeature(choices);
  const features = new Set([chosen, ...TABLE_2_FEATURES.slice(0, 4), ...BASELINE_IDS, "control_temperature"]);
  const found = columns.flatMap((scores) =>
    [...features].map((feature) => ({ feature, scores, rho: ratings.correlation(scores, feature).rho })),
  );
  const best = greatest(found, ({ rho }) => (rho === null ? undefined : Math.abs(rho)));
  return {
    title: best
      ? `Of these, “${plainName(best.feature)}” follows a rating most closely: ${best.scores.criterion}, at ρ = ${fixed(best.rho, 2)}`
      : "These ratings give too little to go by",
    caption:
      "Spearman’s ρ across traces, between a feature and a panel’s mean score, with a 95% interval. Here, unlike in Table 2, positive means that a higher value goes with a higher score. A feature that does no better than the last row may only be telling the temperature.",
    chart: ratingTable(ratings, columns, [...features]),
    notes: [`${chosen}: ${explainColumn(findColumn(chosen))}`, ...describeScores(ratings, columns)],
    lacks: warnOfFewPrompts(columns),
  };
}
