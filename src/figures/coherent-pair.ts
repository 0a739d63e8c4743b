import type { Analysis, Series } from "../analysis/analysis.ts";
import type { Place } from "../analysis/axis.ts";
import { isKnown } from "../math/aggregates.ts";
import { bootstrapMean } from "../math/bootstrap.ts";
import { TABLE_2_FEATURES } from "../metrics/paper-features.ts";
import { SEQUENCE_IDS } from "../metrics/sequence.ts";
import { plural } from "../util/format.ts";
import { type Context, lacksRankings, mainPanel, type NamedStudy } from "./context.ts";
import { fixed, formatInterval, plainName, seriesName } from "./format.ts";
import type { BarRow, FigureSpec, Tone } from "./spec.ts";

type Pair = [Place, Place];

/** The indexes of the paper's two coherent temperatures, or else of the two coolest conditions. */
function findCoherentPair({ axis }: Analysis): number[] {
  const papers = [0.3, 0.8].map((temperature) => axis.find(temperature));
  return papers.includes(-1) ? [...axis.conditions.keys()].slice(0, 2) : papers;
}

function testFeature(analysis: Analysis, value: string, against: Series, pair: Pair) {
  const { lowerWins, scores } = analysis.heldOut({ value }, against, pair);
  const direction = lowerWins ? "lower" : "higher";
  const row = {
    ...bootstrapMean(scores),
    label: `${direction} ${value}`,
    name: `${plainName(value)}: the ${direction}`,
    mark: { of: { value }, against, pair },
  } satisfies BarRow;
  return { row, scores, lowerWins };
}

export function coherentPair(context: Context & { study?: NamedStudy }): FigureSpec {
  const { analysis } = context;
  const { axis } = analysis;
  const [cool, warm] = findCoherentPair(analysis);
  const names = axis.isMixed ? axis.names : axis.labels;
  const against = mainPanel(context);
  const fitted = plural(analysis.fittedPrompts.size, "prompt");
  const firstPart = context.study?.manifest.analysis_order
    ? `a first part of ${fitted}, drawn by their ids’ hashes`
    : `the study’s first ${fitted}`;
  const spec = {
    title: "What predicts the choice between two coherent texts cannot be tested here",
    caption: `How often a feature picks the text that the raters preferred, where they preferred one. Whether higher or lower wins is fixed on ${firstPart}, and the bars are of the rest. A tie scores a half. The control always picks the temperature that won more often in the first part.`,
    lacks: lacksRankings(context),
  };
  if (!against || spec.lacks.length > 0) return spec;
  if (analysis.temperatures[cool] === analysis.temperatures[warm]) {
    return { ...spec, lacks: ["The control needs two temperatures. Pick conditions whose two coolest differ in it."] };
  }
  const pair: Pair = [axis.place(cool), axis.place(warm)];
  const control = testFeature(analysis, "control_temperature", against, pair);
  if (!control.row.n || control.lowerWins === undefined) {
    return { ...spec, lacks: ["The raters must prefer one of the two on some prompts of each part."] };
  }
  const score = (ids: string[], tone: Tone) =>
    ids.flatMap((id) => {
      const { row, scores, lowerWins } = testFeature(analysis, id, against, pair);
      const lead = bootstrapMean(scores.map((value, p) => value - control.scores[p]));
      return row.n && lowerWins !== undefined ? [{ id, lead, row: { ...row, tone } }] : [];
    });
  const [sequence, papers] = [score(SEQUENCE_IDS, "feature"), score(TABLE_2_FEATURES.slice(0, 4), "baseline")];
  const ranked = [...sequence, ...papers].sort((a, b) => b.lead.value - a.lead.value);
  const winners = ranked.filter(({ lead }) => (lead.interval?.[0] ?? 0) > 0);
  const describeLead = ({ id, lead }: (typeof ranked)[number]) =>
    `${id}, by ${[fixed(lead.value), formatInterval(lead.interval) ?? []].flat().join(" ")}`;
  const rises = (value: string) =>
    analysis.rows({ value }, against).filter((row, p) => isKnown(control.scores[p]) && row[warm] > row[cool]).length;
  const always = `always ${names[control.lowerWins ? cool : warm]}`;
  const rules = [{ value: control.row.value, label: always, series: always }];
  return {
    ...spec,
    title: `Between ${axis.names[cool]} and ${axis.names[warm]}, ${winners.length || "none"} of ${plural(ranked.length, "feature")} ${winners.length > 1 ? "pick" : "picks"} the preferred text clearly better than “${always}”`,
    chart: {
      kind: "bars",
      axis: "pair accuracy; 0.5 is chance",
      format: "rho",
      domain: [0, 1],
      groups: [
        { title: "Control", rows: [{ ...control.row, label: always, name: undefined, tone: "control" as const }] },
        { title: "Features of the sequence", rows: sequence.map(({ row }) => row), rules },
        { title: "The paper’s best features", rows: papers.map(({ row }) => row) },
      ].filter(({ rows }) => rows.length > 0),
    },
    notes: [
      `By ${seriesName(against)}, one of the two is preferred on ${plural(control.row.n, "held-out prompt")}.`,
      winners.length > 0
        ? `Ahead of the control, with a paired interval above 0: ${winners.map(describeLead).join("; ")}. Of ${ranked.length} features, one may be so by chance.`
        : `No feature beats the control with a paired interval above 0.${ranked[0] ? ` The largest lead is that of ${describeLead(ranked[0])}; it is higher at ${names[warm]} on ${rises(ranked[0].id)} of those prompts.` : ""}`,
    ],
    aboutRaters: true,
  };
}
