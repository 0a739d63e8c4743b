import type { Series } from "../analysis/analysis.ts";
import { isKnown } from "../math/aggregates.ts";
import { DIAGNOSTIC } from "../metrics/diagnostics.ts";
import { ALPHAS } from "../metrics/metrics.ts";
import { COMMON_K, reported, TABLE_2_FEATURES, TOP_FEATURE } from "../metrics/paper-features.ts";
import { variantName } from "../metrics/summary.ts";
import { percent } from "../util/format.ts";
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
import { fixed, scopeName, seriesName } from "./format.ts";
import { reportedByCondition, reportedNotes } from "./paper-values.ts";
import type { FigureSpec, Line, LinePanel, Tone } from "./spec.ts";

const CUT = variantName({ scope: "head", k: COMMON_K });
const NO_TAIL = "This study has no tail, so only the head scope exists.";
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
  return {
    scope: "both scopes, with heads as recorded",
    title: "2. How much of the leak does the head see?",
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
    { title: TOP_FEATURE, x, at, lines: widths, format: "quantity" },
  ];
  return {
    scope: scopeName(variant),
    title: "3. Is it the temperature, or the text so far?",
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
  return {
    scope: `head scope, as recorded and cut to K = ${COMMON_K}`,
    title: "4. Does it matter that K differs by temperature?",
    caption:
      "The paper keeps 100 logits at the lower temperatures and 200 at the highest, and a width cannot pass K + 1. The control at the top of the page cuts every head to one K in the paper’s figures.",
    chart: lineChart(3, panels),
    notes: against && [
      `Against ${seriesName(against)}, the cut takes ρ from ${features.map((value) => `${change(value, against)} for ${value}`).join("; ")}.`,
    ],
  };
}
