// The pieces that several figures are built from.

import type { Analysis, Series } from "../analysis/analysis.ts";
import { mean } from "../math/aggregates.ts";
import type { Interval } from "../math/bootstrap.ts";
import { DIAGNOSTIC } from "../metrics/diagnostics.ts";
import { isSweep } from "../study/listing.ts";
import { percent, plural } from "../util/format.ts";
import type { BarGroup, BarRow, Bars, Line, LinePanel, Point, Tone } from "./spec.ts";

/** An analysis, and the panels that the reader has chosen to see. */
export interface Context {
  analysis: Analysis;
  panels: string[];
}

/** The paper's two panels are always listed, so that its values have a place. */
export function allPanels(analysis: Analysis): string[] {
  return [...new Set(["llm", "human", ...analysis.panels.keys()])];
}

export function rankedPanels({ analysis, panels }: Context): string[] {
  return panels.filter((panel) => analysis.raters(panel).length > 0);
}

/** The panel for figures that have room for one. */
export function mainPanel(context: Context): Series | undefined {
  const [panel] = rankedPanels(context);
  return panel === undefined ? undefined : { panel };
}

export function wantsPeople({ analysis, panels }: Context): boolean {
  return panels.includes("human") && analysis.raters("human").length === 0;
}

export function lacksRankings(context: Context): string[] {
  if (context.analysis.temperatures.length < 2) return ["This study has one temperature, and a ranking needs two."];
  return mainPanel(context)
    ? []
    : [
        "These prompts have no whole ballot in the chosen panels. Rate makes some, and so does the command “thermoscope judge”.",
      ];
}

/** A few temperatures stand evenly spaced, as in the paper. A sweep's stand at their values. */
export function temperatureAxis(analysis: Analysis): Pick<LinePanel, "x" | "at"> {
  return { x: analysis.temperatures.map(String), at: isSweep(analysis) ? analysis.temperatures : undefined };
}

export function correlationPoint(analysis: Analysis, of: Series, against: Series): Point {
  const { rho: value, rho_interval: interval, n } = analysis.correlation(of, against);
  return { value: value ?? Number.NaN, interval, n, mark: { of, against } };
}

export function rhoBars(groups: BarGroup[], axis = "mean within-prompt ρ"): Bars | undefined {
  const filled = groups.filter((group) => group.rows.length > 0);
  return filled.length ? { kind: "bars", axis, format: "rho", domain: [0, 1], groups: filled } : undefined;
}

/** A series by temperature: its mean over prompts, unless `summarise` says otherwise. */
export function buildLine(
  analysis: Analysis,
  of: Series,
  style: { label: string; tone: Tone; against?: Series },
  summarise = (t: number) => mean(analysis.column(of, t)),
): Line {
  const { label, tone, against } = style;
  const points = analysis.temperatures.map((temperature, t) => ({
    value: summarise(t),
    n: analysis.column(of, t).length,
    mark: { of, against, temperature },
  }));
  return { label, tone, points };
}

/** A series' mean over prompts at each temperature, with its interval. */
export function meanPoints(analysis: Analysis, of: Series): Point[] {
  return analysis.temperatures.map((temperature, t) => ({
    ...analysis.mean(of, t),
    mark: { of, temperature },
  }));
}

/** Up to three temperatures, the coolest, a middle one and the hottest, for figures with a line for each. */
export function chosenTemperatures({ temperatures }: Analysis): { t: number; temperature: number; tone: Tone }[] {
  const last = temperatures.length - 1;
  const picks = last < 0 ? [] : [...new Set([0, Math.floor(last / 2), last])];
  return picks.map((t) => ({ t, temperature: temperatures[t], tone: t === last ? "hot" : t === 0 ? "cool" : "warm" }));
}

export function allPairs<T>(items: T[]): [T, T][] {
  return items.flatMap((a, i) => items.slice(i + 1).map((b): [T, T] => [a, b]));
}

/** What the correlations cannot use, in sentences. */
export function leftOut(analysis: Analysis): string[] {
  const traces = analysis.traces();
  const lacking = analysis.temperatures.filter((_, t) => traces.some((row) => !row[t]));
  const incomplete = traces.filter((row) => !row.every(Boolean)).length;
  const notes = [
    incomplete &&
      `Left out of the correlations: ${plural(incomplete, "prompt")} with no trace at T = ${lacking.join(" or ")}.`,
    analysis.partialBallots &&
      `Left out: ${plural(analysis.partialBallots, "ballot")} without a rank for every temperature.`,
  ];
  return notes.filter((note) => note !== 0);
}

/** A row with |ρ| in place of ρ. */
export function toAbsoluteRow(row: BarRow): BarRow {
  const sign = (row.value ?? 0) < 0 ? -1 : 1;
  const ends = row.interval?.map((end) => Math.max(0, sign * end)).sort((a, b) => a - b);
  return { ...row, value: Math.abs(row.value ?? Number.NaN), interval: ends as Interval | undefined };
}

export function leakTitle(variant: string): string {
  return `Leakage at 90%${variant === "full" ? "" : ", within the head"}`;
}

/** p's own share outside the plausible set, which belongs beside any leakage. */
export function ownShareNote(analysis: Analysis, variant = analysis.variant): string {
  const shares = chosenTemperatures(analysis).map(
    ({ t, temperature }) =>
      `${percent(mean(analysis.column({ value: DIAGNOSTIC.outsideP.id, variant }, t)))} at T = ${temperature}`,
  );
  return `p itself leaves outside the plausible set ${shares.join(", ")}.`;
}
