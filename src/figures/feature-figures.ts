// The paper's Figures 3 and 4, and the close-up of one feature.

import { greatest, rollups } from "d3-array";
import { isKnown } from "../math/aggregates.ts";
import { gapInterval } from "../math/bootstrap.ts";
import { explainColumn, findColumn } from "../metrics/columns.ts";
import { BASELINE_IDS } from "../metrics/features.ts";
import { HEADLINE_FEATURES, reported, TABLE_2_FEATURES, TOP_FEATURE } from "../metrics/paper-features.ts";
import { plural } from "../util/format.ts";
import { buildLine, conditionAxis, correlationPoint, lineChart, rhoBars, toAbsoluteRow } from "./chart-data.ts";
import {
  type Context,
  chosenFeature,
  type FigureInput,
  lacksRankings,
  mainPanel,
  rankedPanels,
  wantsPeople,
} from "./context.ts";
import { rhoBin } from "./drilldown.ts";
import { fixed, formatInterval, rho } from "./format.ts";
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
    x,
    at,
    lines: [buildLine(analysis, { value }, { label: "", tone: featureTone(value), against: mainPanel(context) })],
    reported: reportedByCondition(analysis, FIGURE_3_VALUES[value]),
    format: "quantity",
  };
}

export function figure3(context: Context): FigureSpec {
  const { coherent, "1.5": hot } = reported.abstract.n95_q;
  const panels = HEADLINE_FEATURES.map((id) => featurePanel(context, id));
  return {
    title: "Figure 3. What does temperature do to each feature?",
    caption:
      "Means over prompts: eight features of p and q in violet, then the four baselines in grey. A feature’s name ends in how it sums up a trace, as p10 does for the 10th percentile. The paper does not list its eight; these are Table 2’s, and the share of q that does not leak.",
    chart: lineChart(4, panels),
    reported: reportedNotes(
      context.analysis,
      `n95(q) goes from about ${coherent} to about ${hot} at T = 1.5; the aggregator is not named.`,
    ),
  };
}

function leadGroup({ analysis }: Context, panel: string): BarGroup & { note?: string } {
  const paperPanel = panel === "llm" || panel === "human" ? panel : undefined;
  const row = (value: string): BarRow => ({
    ...toAbsoluteRow({ label: value, tone: featureTone(value), ...correlationPoint(analysis, { value }, { panel }) }),
    reported: paperPanel && reported.table2.find(({ feature }) => feature === value)?.[paperPanel],
  });
  const [features, baselines] = [TABLE_2_FEATURES.slice(0, 4).map(row), BASELINE_IDS.map(row)];
  const strongest = (rows: BarRow[]) => greatest(rows, ({ n, value }) => (n ? value : undefined));
  const [top, best] = [features, baselines].map(strongest);
  const theirBest = paperPanel && reported.figure4.best_baseline_abs[paperPanel];
  const gaps: BarGroup["gaps"] = [];
  if (top?.value !== undefined && best?.value !== undefined) {
    const [a, b] = [top, best].map(({ label }) => analysis.correlation({ value: label }, { panel }).byPrompt);
    gaps.push({
      from: best.value,
      to: top.value,
      label: `gap ${rho(top.value - best.value)} ${formatInterval(gapInterval(a, b)) ?? ""}`,
    });
  }
  const theirTop = features[0].reported;
  if (theirBest && theirTop)
    gaps.push({ from: theirBest, to: theirTop, label: `paper’s gap ${rho(theirTop - theirBest)}`, reported: true });
  const rows = [...features, ...baselines, { ...best, label: "the best baseline", reported: theirBest }];
  return {
    title: `Against panel ${panel}`,
    rows: rows.filter((item) => item.n || item.reported),
    gaps,
    note:
      top &&
      best &&
      `Against panel ${panel}, over ${plural(top.n ?? 0, "prompt")}, the gap is from ${best.label} to ${top.label}. The paper’s ends at ${TOP_FEATURE}.`,
  };
}

export function figure4(context: Context): FigureSpec {
  const groups = context.panels.map((panel) => leadGroup(context, panel));
  return {
    title: "Figure 4. Do the paper’s features beat the baselines?",
    caption:
      "Table 2’s first four features in violet, and the four baselines in grey. The gap runs from the best baseline to the best feature, and its interval is paired. The paper states only its best baseline’s value.",
    chart: rhoBars(groups, "|mean within-prompt ρ|"),
    notes: groups.flatMap(({ note }) => note ?? []),
    lacks: lacksRankings(context),
    wantsPeople: wantsPeople(context),
  };
}

export function featureByTemperature(input: FigureInput): FigureSpec {
  const value = chosenFeature(input.choices);
  return {
    title: `${value} by temperature`,
    caption: explainColumn(findColumn(value)),
    chart: lineChart(1, [{ ...featurePanel(input, value), title: "Mean over prompts" }]),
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
      return { title: `Against panel ${panel}`, rows };
    })
    .filter((group) => group.rows.length);
  return {
    title: `${value}, prompt by prompt`,
    caption: "How many prompts have each ρ. With few traces to a prompt, it takes few values.",
    chart: groups.length ? { kind: "bars", axis: "prompts", format: "count", domain: [0, 1], groups } : undefined,
    lacks:
      groups.length || !mainPanel(context)
        ? lacksRankings(context)
        : ["It is constant within every prompt, so it has no ρ."],
  };
}
