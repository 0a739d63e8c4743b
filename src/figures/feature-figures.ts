// The paper's Figures 3 and 4, and the close-up of one feature.

import { greatest, maxIndex, pairs, rollups, sum } from "d3-array";
import { SAME_RHO } from "../analysis/claims.ts";
import { isPaperPanel, nameMembers } from "../analysis/panels.ts";
import { isKnown } from "../math/aggregates.ts";
import { gapInterval } from "../math/bootstrap.ts";
import { explainColumn, findColumn } from "../metrics/columns.ts";
import { BASELINE_IDS } from "../metrics/features.ts";
import {
  FIGURE_3_FEATURES,
  HEADLINE_FEATURES,
  reported,
  TABLE_2_FEATURES,
  TOP_FEATURE,
} from "../metrics/paper-features.ts";
import { percent, plural } from "../util/format.ts";
import { buildLine, conditionAxis, correlationPoint, lineChart, rhoBars, toAbsoluteRow } from "./chart-data.ts";
import {
  type Context,
  chosenFeature,
  type FigureInput,
  lacksRankings,
  mainPanel,
  rankedPanels,
  stateOfPanel,
} from "./context.ts";
import { rhoBin } from "./drilldown.ts";
import { fixed, formatInterval, plainName, rho, roughly } from "./format.ts";
import { reportedByCondition, reportedNotes } from "./paper-values.ts";
import type { BarGroup, BarRow, FigureSpec, LinePanel, Tone } from "./spec.ts";

/** By feature, and then by temperature. */
const FIGURE_3_VALUES: Record<string, Record<string, number>> = reported.figure3;

export function featureTone(id: string): Tone {
  const kind = findColumn(id)?.kind;
  return kind === "baseline" || kind === "control" ? kind : "feature";
}

function featurePanel(context: Context, value: string): LinePanel {
  const { analysis } = context;
  const { x, at } = conditionAxis(analysis);
  return {
    title: value,
    name: plainName(value),
    x,
    at,
    lines: [buildLine(analysis, { value }, { label: "", tone: featureTone(value), against: mainPanel(context) })],
    reported: reportedByCondition(analysis, FIGURE_3_VALUES[value]),
    format: "quantity",
  };
}

const readMeans = ({ lines: [line] }: LinePanel) => line.points.map(({ value }) => value);

/** Between which neighbouring conditions most of the features make their largest move. */
function stateChange({ analysis: { axis } }: Context, panels: LinePanel[]): string {
  const { names, noun } = axis;
  if (names.length < 2) return `With one ${noun}, there is no change to see`;
  const changes = panels.map((panel) => pairs(readMeans(panel), (a, b) => b - a));
  const counted = (n: number) => `In ${n} of the paper’s ${panels.length} features,`;
  if (names.length === 2)
    return `${counted(changes.filter(([change]) => change > 0).length)} ${names[1]} is higher than ${names[0]}`;
  const steps = changes.map((own) => maxIndex(own, (change) => Math.abs(change) || undefined));
  const tally = names.map((_, t) => steps.filter((step) => step === t).length);
  const t = maxIndex(tally);
  return tally[t] > 0
    ? `${counted(tally[t])} the largest step is from ${names[t]} to ${names[t + 1]}`
    : "None of the paper’s features is seen to change";
}

export function figure3(context: Context): FigureSpec {
  const { coherent, "1.5": hot } = reported.abstract.n95_q;
  const panels = HEADLINE_FEATURES.map((id) => featurePanel(context, id));
  return {
    title: stateChange(context, panels.slice(0, FIGURE_3_FEATURES.length)),
    caption:
      "Means over prompts: eight features of p and q in violet, then the four baselines in grey. The paper does not list its eight; these are Table 2’s, and the share of q that does not leak.",
    chart: lineChart(4, panels),
    reported: reportedNotes(
      context.analysis,
      `n95(q) goes from about ${coherent} to about ${hot} at T = 1.5; the aggregator is not named.`,
    ),
  };
}

/** `feature` has its sign, since the paper says which way it points. */
function stateLead(feature: number, baseline: number, control = 0): string {
  const gap = feature - baseline;
  if (feature < 0) return "The paper’s top feature points the opposite way here";
  if (Math.abs(gap) < SAME_RHO) return "The paper’s top feature is level with the best baseline";
  if (gap < 0) return `The paper’s top feature trails the best baseline by ${roughly(-gap)}`;
  const beside = control >= feature - SAME_RHO ? "but does no better than" : "and also does better than";
  return `The paper’s top feature beats the baselines by ${roughly(gap)}, ${beside} just marking the hottest text`;
}

function leadGroup({ analysis }: Context, panel: string): BarGroup & { note?: string; finding?: string } {
  const paperPanel = isPaperPanel(panel) ? panel : undefined;
  const row = (value: string): BarRow => ({
    ...toAbsoluteRow({
      label: value,
      name: plainName(value),
      tone: featureTone(value),
      ...correlationPoint(analysis, { value }, { panel }),
    }),
    reported: paperPanel && reported.table2.find(({ feature }) => feature === value)?.[paperPanel],
  });
  const [features, baselines] = [TABLE_2_FEATURES.slice(0, 4).map(row), BASELINE_IDS.map(row)];
  const findStrongest = (rows: BarRow[]) => greatest(rows, ({ n, value }) => (n ? value : undefined));
  const [strongest, best] = [features, baselines].map(findStrongest);
  const correlate = (value: string) => analysis.correlation({ value }, { panel });
  const top = correlate(TOP_FEATURE);
  const theirBest = paperPanel && reported.figure4.best_baseline_abs[paperPanel];
  const gaps: BarGroup["gaps"] = [];
  if (top.rho !== null && best?.value !== undefined) {
    const [from, to] = [best.value, Math.abs(top.rho)];
    const interval = gapInterval(top.byPrompt, correlate(best.label).byPrompt);
    gaps.push({ from, to, label: `gap ${rho(to - from)} ${formatInterval(interval) ?? ""}` });
  }
  const theirTop = features[0].reported;
  if (theirBest && theirTop)
    gaps.push({ from: theirBest, to: theirTop, label: `paper’s gap ${rho(theirTop - theirBest)}`, reported: true });
  const control = row("control_hottest");
  const rows = [
    ...features,
    control,
    ...baselines,
    { ...best, label: "The best baseline", name: undefined, reported: theirBest },
  ];
  return {
    title: `Against ${nameMembers(panel)}`,
    rows: rows.filter((item) => item.n || item.reported),
    gaps,
    finding:
      best && top.rho !== null ? stateLead(top.rho, best.value ?? 0, control.n ? control.value : undefined) : undefined,
    note:
      strongest &&
      best &&
      `Against ${nameMembers(panel)}, over ${plural(strongest.n ?? 0, "prompt")}, the best baseline is ${best.label}. The strongest of the four features is ${strongest.label}, with a gap of ${rho((strongest.value ?? 0) - (best.value ?? 0))}.`,
  };
}

export function figure4(context: Context): FigureSpec {
  const groups = context.panels.map((panel) => leadGroup(context, panel));
  return {
    title: stateOfPanel(context, (panel) => groups[context.panels.indexOf(panel)].finding),
    caption:
      "Table 2’s first four features in violet, the four baselines in grey, and between them a control that knows only which text is the hottest. As in the paper and the scorecard, the gap runs from the best baseline to the first feature, which is the paper’s top one. Its interval is paired. The paper states only its best baseline’s value.",
    chart: rhoBars(groups, "|mean within-prompt ρ|"),
    notes: groups.flatMap(({ note }) => note ?? []),
    lacks: lacksRankings(context),
  };
}

export function featureByTemperature(input: FigureInput): FigureSpec {
  const value = chosenFeature(input.choices);
  const panel = featurePanel(input, value);
  const means = readMeans(panel);
  const highest = maxIndex(means);
  const isAlone = means.filter((one) => one === means[highest]).length === 1 && means.filter(isKnown).length > 1;
  const { names, noun } = input.analysis.axis;
  return {
    title: isAlone
      ? `The chosen feature is highest at ${names[highest]}`
      : `No one ${noun} is highest in the chosen feature`,
    caption: `${explainColumn(findColumn(value))} Each point is its mean over prompts.`,
    chart: lineChart(1, [panel]),
  };
}

export function featureByPrompt(context: FigureInput): FigureSpec {
  const value = chosenFeature(context.choices);
  const groups = rankedPanels(context)
    .map((panel): BarGroup => {
      const rhos = context.analysis.correlation({ value }, { panel }).byPrompt.filter(isKnown);
      const bins = rollups(rhos, (same) => same.length, rhoBin).sort(([a], [b]) => b - a);
      const rows = bins.map(([bin, n]) => ({
        label: `ρ ≈ ${fixed(bin, 1)}`,
        value: n,
        tone: featureTone(value),
        mark: { of: { value }, against: { panel }, rho: bin },
      }));
      return { title: `Against ${nameMembers(panel)}`, rows };
    })
    .filter((group) => group.rows.length);
  const bars = groups[0]?.rows ?? [];
  const usual = greatest(bars, (row) => row.value);
  const share = (usual?.value ?? 0) / sum(bars, (row) => row.value);
  return {
    title: usual ? `On ${percent(share)} of prompts it has ${usual.label}` : "It has no ρ here",
    caption: `${plainName(value)} (${value}), prompt by prompt: how many have each ρ. With few traces to a prompt, ρ takes few values.`,
    chart: groups.length ? { kind: "bars", axis: "prompts", format: "count", domain: [0, 1], groups } : undefined,
    lacks:
      groups.length || !mainPanel(context)
        ? lacksRankings(context)
        : ["It is constant within every prompt, so it has no ρ."],
  };
}
