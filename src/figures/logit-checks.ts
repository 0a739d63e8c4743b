import type { Series } from "../analysis/analysis.ts";
import { isKnown, mean } from "../math/aggregates.ts";
import { DIAGNOSTIC } from "../metrics/diagnostics.ts";
import { ALPHAS } from "../metrics/metrics.ts";
import { COMMON_K, reported, TABLE_2_FEATURES, TOP_FEATURE } from "../metrics/paper-features.ts";
import { variantName } from "../metrics/summary.ts";
import { percent, quantity } from "../util/format.ts";
import {
  buildLine,
  chosenConditions,
  conditionAxis,
  leakTitle,
  lineChart,
  ownShareNote,
  summaryPoint,
} from "./chart-data.ts";
import { type Context, mainPanel } from "./context.ts";
import { fixed, plainName, scopeName, seriesName } from "./format.ts";
import { reportedByCondition, reportedNotes } from "./paper-values.ts";
import type { FigureSpec, Line, LinePanel, Tone } from "./spec.ts";

const CUT = variantName({ scope: "head", k: COMMON_K });
const NO_TAIL = "This study has no tail, so it can be measured only within its top tokens.";
const ALPHA_TONES: Tone[] = ["cool", "warm", "hot"];
const hasValue = (line: Line) => line.points.some((point) => isKnown(point.value));

export function leakSize({ analysis }: Context): FigureSpec {
  const axis = conditionAxis(analysis);
  const line = (value: string, variant: string, label: string, tone: Tone) =>
    buildLine(analysis, { value, variant }, { label, tone });
  const kept = reportedByCondition(analysis, reported.figure3.post_cum_on_pre90__mean);
  const leak: LinePanel = {
    title: DIAGNOSTIC.leakage.name,
    ...axis,
    format: "percent",
    shares: true,
    lines: [
      line(DIAGNOSTIC.leakage.id, "full", "whole vocabulary", "leak"),
      line(DIAGNOSTIC.leakage.id, "head", "within the head", "warm"),
      line(DIAGNOSTIC.outsideP.id, "full", "p’s own share", "p"),
    ].filter(hasValue),
    reported: kept.map((share) => (share === undefined ? undefined : 1 - share)),
  };
  const censored = (["q", "p"] as const).map(
    (side): LinePanel => ({
      title: `Positions where nα(${side}) is censored`,
      ...axis,
      format: "percent",
      domain: [0, 1],
      lines: ALPHAS.map((alpha, i) => {
        const series = { value: DIAGNOSTIC.censored(alpha, side).id, variant: "head" };
        const pooled = (_: number[], t: number) => analysis.pooled(series, t);
        return buildLine(analysis, series, { label: `α = ${alpha}%`, tone: ALPHA_TONES[i] }, pooled);
      }).filter(hasValue),
    }),
  );
  const last = analysis.temperatures.length - 1;
  const past = analysis.pooled({ value: DIAGNOSTIC.pastHead.id, variant: "head" }, last);
  const [head, full] = ["head", "full"].map((variant) =>
    mean(analysis.column({ value: DIAGNOSTIC.leakage.id, variant }, last)),
  );
  const whole = isKnown(full) ? `the whole vocabulary one of ${percent(full)}` : "without a tail the rest is unknown";
  return {
    scope: "both scopes, with heads as recorded",
    title: isKnown(head)
      ? `At ${analysis.axis.names[last]} the head shows a leak of ${percent(head)}, and ${whole}`
      : "The size of the leak is unknown here",
    caption:
      "The paper measures within the head, as if it were everything. A width nα is censored where the head truly holds less than α. The paper drops such positions but reports none at 90% or 95%, which holds only after renormalising; here they are kept, and counted.",
    chart: lineChart(3, [leak, ...censored.filter((panel) => panel.lines.length)]),
    notes: isKnown(past)
      ? [`At ${analysis.axis.names[last]} the head holds ${percent(1 - past)} of q, on average.`]
      : [],
    reported: reportedNotes(
      analysis,
      "The head retains at least 95% of the mass (section 3.3), while 88.41% of draws at T = 1.5 fall outside it (Table 1).",
    ),
    lacks: analysis.has("full") ? [] : [NO_TAIL],
  };
}

/** What the coolest text and the hottest leak at the hottest temperature. */
function stateRetempered(lines: Line[], temperatures: string[]): string {
  const [cool, hot] = [lines[0], lines.at(-1)].map((line) => line?.points.at(-1)?.value ?? Number.NaN);
  if (temperatures.length < 2 || !isKnown(cool + hot))
    return "This study cannot tell the temperature’s part from the text’s";
  return `At T = ${temperatures.at(-1)}, ${lines[0].label} would leak ${percent(cool)}, and ${lines[lines.length - 1].label} leaks ${percent(hot)}`;
}

export function retempering(context: Context): FigureSpec {
  const { analysis } = context;
  const temperatures = [...new Set(analysis.temperatures)];
  const [x, { at }] = [temperatures.map(String), conditionAxis(analysis)];
  // Heads of unequal size would leak unequally, whatever their text.
  const variant = analysis.has("full") ? "full" : CUT;
  const lines = chosenConditions(analysis).map(
    ({ t, tone }): Line => ({
      label: `text written at ${analysis.axis.labels[t]}`,
      tone,
      points: temperatures.map((applied) =>
        summaryPoint(analysis, { value: DIAGNOSTIC.leakageIf(applied).id, variant }, t),
      ),
    }),
  );
  const widths = chosenConditions(analysis).map(({ t, tone }): Line => {
    const point = buildLine(analysis, { value: TOP_FEATURE, variant }, { label: "", tone, against: mainPanel(context) })
      .points[t];
    return { label: `text written at ${analysis.axis.labels[t]}`, tone, points: x.map(() => point) };
  });
  const panels: LinePanel[] = [
    { title: leakTitle(variant), x, at, lines: lines.filter(hasValue), format: "percent", shares: true },
    { title: TOP_FEATURE, name: plainName(TOP_FEATURE), x, at, lines: widths, format: "quantity" },
  ];
  return {
    scope: scopeName(variant),
    title: stateRetempered(lines, x),
    caption: `The top feature, ${TOP_FEATURE}, has no q in it: it measures how flat the model’s belief has become after reading its own draws. Here each recorded trace is re-tempered, so that its text stays and only T changes. That moves the leak, but cannot move the feature. So that K plays no part, this figure is always in one scope: ${scopeName(variant)}.`,
    chart: lineChart(2, panels, "temperature applied"),
    notes: [ownShareNote(analysis, variant)],
    lacks: lines.some(hasValue) ? [] : ["A study of more than 16 temperatures is not re-tempered."],
  };
}

export function commonK(context: Context): FigureSpec {
  const { analysis } = context;
  const against = mainPanel(context);
  const features = TABLE_2_FEATURES.slice(0, 3);
  const panels = features.map(
    (value): LinePanel => ({
      title: value,
      name: plainName(value),
      ...conditionAxis(analysis),
      format: "quantity",
      lines: [
        buildLine(analysis, { value, variant: "head" }, { label: "heads as recorded", tone: "baseline", against }),
        buildLine(analysis, { value, variant: CUT }, { label: `cut to K = ${COMMON_K}`, tone: "feature", against }),
      ],
    }),
  );
  const change = (value: string, to: Series) =>
    ["head", CUT].map((variant) => fixed(analysis.correlation({ value, variant }, to).rho)).join(" to ");
  const moves = features.flatMap((value) => {
    const [before, after] = ["head", CUT].map(
      (variant) => against && analysis.correlation({ value, variant }, against).rho,
    );
    return typeof before === "number" && typeof after === "number" ? Math.abs(after - before) : [];
  });
  const most = Math.max(...moves);
  const [before, after] = panels[0].lines.map(({ points }) => quantity(points.at(-1)?.value ?? Number.NaN));
  const effect =
    moves.length > 0
      ? `moves the top three ρ by ${most < 0.001 ? "less than 0.001" : `up to ${fixed(most)}`}`
      : before === after
        ? "leaves the hottest texts’ top feature as it was"
        : `takes the hottest texts’ top feature from ${before} to ${after}`;
  return {
    scope: `${scopeName("head")}, and ${scopeName(CUT)}`,
    title: `Cutting every head to ${COMMON_K} ${effect}`,
    caption:
      "The paper keeps 100 logits at the lower temperatures and 200 at the highest, and a width cannot pass K + 1. The filter on K cuts every head to one K in the paper’s figures.",
    chart: lineChart(3, panels),
    notes: against && [
      `Against ${seriesName(against)}, the cut takes ρ from ${features.map((value) => `${change(value, against)} for ${value}`).join("; ")}.`,
    ],
  };
}
