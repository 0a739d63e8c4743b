// The points, lines and bars that several figures are built from.

import type { Analysis, Series } from "../analysis/analysis.ts";
import { mean } from "../math/aggregates.ts";
import type { Interval } from "../math/bootstrap.ts";
import { DIAGNOSTIC } from "../metrics/diagnostics.ts";
import { isSweep } from "../study/listing.ts";
import { percent } from "../util/format.ts";
import type { BarGroup, BarRow, Bars, Line, LinePanel, Lines, Point, Tone } from "./spec.ts";

export type Summarise = (values: number[], t: number) => number;

/** A few temperatures stand evenly spaced, as in the paper. A sweep's stand at their values. */
export function temperatureAxis(analysis: Analysis): Pick<LinePanel, "x" | "at"> {
  return { x: analysis.temperatures.map(String), at: isSweep(analysis) ? analysis.temperatures : undefined };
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

/** A series at the temperature with index `t`: its mean over prompts, unless `summarise` says otherwise. */
export function summaryPoint(analysis: Analysis, series: Series, t: number, summarise: Summarise = mean): Point {
  const values = analysis.column(series, t);
  return { value: summarise(values, t), n: values.length, mark: { of: series, temperature: analysis.temperatures[t] } };
}

/** Those points for every temperature. Their marks list the prompts `against` a ranking, if one is given. */
export function buildLine(
  analysis: Analysis,
  series: Series,
  { label, tone, against }: { label: string; tone: Tone; against?: Series },
  summarise?: Summarise,
): Line {
  const points = analysis.temperatures.map((temperature, t) => ({
    ...summaryPoint(analysis, series, t, summarise),
    mark: { of: series, against, temperature },
  }));
  return { label, tone, points };
}

/** The mean, with its interval. */
export function meanPoint(analysis: Analysis, series: Series, t: number): Point {
  return { ...analysis.mean(series, t), mark: { of: series, temperature: analysis.temperatures[t] } };
}

export function meanPoints(analysis: Analysis, series: Series): Point[] {
  return analysis.temperatures.map((_, t) => meanPoint(analysis, series, t));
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
