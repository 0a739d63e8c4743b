// The points, lines and bars that several figures are built from.

import type { Analysis, Series } from "../analysis/analysis.ts";
import { isKnown, mean } from "../math/aggregates.ts";
import type { Interval } from "../math/bootstrap.ts";
import { DIAGNOSTIC } from "../metrics/diagnostics.ts";
import { isSweep } from "../study/listing.ts";
import { percent } from "../util/format.ts";
import { FORMATS, type Format, NONE } from "./format.ts";
import type { BarGroup, BarRow, Bars, Cell, Line, LinePanel, Lines, Mark, Point, Tone } from "./spec.ts";

export type Summarise = (values: number[], t: number) => number;

/** Whether it compares many temperatures, and nothing else. */
export const comparesSweep = (analysis: Analysis) => isSweep(analysis) && !analysis.axis.isMixed;

export function markCondition({ axis }: Analysis, t: number): Pick<Mark, "temperature" | "condition"> {
  const place = axis.place(t);
  return typeof place === "number" ? { temperature: place } : { condition: place };
}

/** A few conditions stand evenly spaced, as in the paper. A sweep's stand at their temperatures. */
export function conditionAxis(analysis: Analysis): Pick<LinePanel, "x" | "at"> {
  return { x: analysis.axis.labels, at: comparesSweep(analysis) ? analysis.temperatures : undefined };
}

export function correlationPoint(analysis: Analysis, series: Series, against: Series): Point {
  const { rho: value, rho_interval: interval, n } = analysis.correlation(series, against);
  return { value: value ?? Number.NaN, interval, n, mark: { of: series, against } };
}

export function rhoBars(groups: BarGroup[], axis = "mean within-prompt ρ"): Bars | undefined {
  const filled = groups.filter((group) => group.rows.length > 0);
  return filled.length ? { kind: "bars", axis, format: "rho", domain: [0, 1], groups: filled } : undefined;
}

export function lineChart(columns: number, panels: LinePanel[], axis = "temperature"): Lines | undefined {
  return panels.length ? { kind: "lines", axis, columns, panels } : undefined;
}

/** A series under the condition with index `t`: its mean over prompts, unless `summarise` says otherwise. */
export function summaryPoint(analysis: Analysis, series: Series, t: number, summarise: Summarise = mean): Point {
  const values = analysis.column(series, t);
  return { value: summarise(values, t), n: values.length, mark: { of: series, ...markCondition(analysis, t) } };
}

/** Those points for every condition. Their marks list the prompts `against` a ranking, if one is given. */
export function buildLine(
  analysis: Analysis,
  series: Series,
  { label, tone, against }: { label: string; tone: Tone; against?: Series },
  summarise?: Summarise,
): Line {
  const points = analysis.temperatures.map((_, t) => ({
    ...summaryPoint(analysis, series, t, summarise),
    mark: { of: series, against, ...markCondition(analysis, t) },
  }));
  return { label, tone, points };
}

/** The mean, with its interval. */
export function meanPoint(analysis: Analysis, series: Series, t: number): Point {
  return { ...analysis.mean(series, t), mark: { of: series, ...markCondition(analysis, t) } };
}

export function meanPoints(analysis: Analysis, series: Series): Point[] {
  return analysis.temperatures.map((_, t) => meanPoint(analysis, series, t));
}

/** A point in a table, with its interval after it. */
export function pointCell({ value = Number.NaN, interval }: Partial<Point>, formatName: Format = "rho"): Cell {
  const format = FORMATS[formatName];
  if (!isKnown(value)) return { text: NONE };
  return { text: format(value), aside: interval ? `[${interval.map(format).join(", ")}]` : undefined, value, interval };
}

/** Up to three conditions, the coolest, a middle one and the hottest, for figures with a line for each. */
export function chosenConditions({ temperatures }: Analysis): { t: number; tone: Tone }[] {
  const last = temperatures.length - 1;
  const picks = last < 0 ? [] : [...new Set([0, Math.floor(last / 2), last])];
  return picks.map((t) => ({ t, tone: t === last ? "hot" : t === 0 ? "cool" : "warm" }));
}

export function allPairs<T>(items: T[]): [T, T][] {
  return items.flatMap((a, i) => items.slice(i + 1).map((b): [T, T] => [a, b]));
}

/** A row with |ρ| in place of ρ. */
export function toAbsoluteRow(row: BarRow): BarRow {
  const sign = (row.value ?? 0) < 0 ? -1 : 1;
  const ends = row.interval?.map((end) => Math.max(0, sign * end)).sort((a, b) => a - b);
  return { ...row, value: Math.abs(row.value ?? Number.NaN), interval: ends as Interval | undefined };
}

/** The names of mixed conditions have commas of their own. */
export const listSeparator = ({ axis }: Analysis) => (axis.isMixed ? "; " : ", ");

export function leakTitle(variant: string): string {
  return `Leakage at 90%${variant === "full" ? "" : ", within the head"}`;
}

/** p's own share outside the plausible set, which belongs beside any leakage. */
export function ownShareNote(analysis: Analysis, variant = analysis.variant): string {
  const shares = chosenConditions(analysis).map(
    ({ t }) =>
      `${percent(mean(analysis.column({ value: DIAGNOSTIC.outsideP.id, variant }, t)))} at ${analysis.axis.names[t]}`,
  );
  return `p itself leaves outside the plausible set ${shares.join(listSeparator(analysis))}.`;
}
