import type { Series } from "../analysis/analysis.ts";
import { findColumn } from "../metrics/columns.ts";
import { parseVariant } from "../metrics/summary.ts";
import { count, percent, quantity } from "../util/format.ts";

export const NONE = "–";
const minus = (text: string) => text.replaceAll("-", "−");

export function fixed(value: number | null | undefined, digits = 3): string {
  if (value === null || value === undefined || Number.isNaN(value)) return NONE;
  return minus(value.toFixed(digits).replace(/^-(?=[0.]+$)/, ""));
}

export const rho = (value: number) => fixed(value);

/** For a heading, where a third digit would only distract. */
export const roughly = (value: number) => fixed(value, 2);

/** The least and the greatest of some values, or one where those read the same. */
export function formatRange(values: number[], format = roughly): string {
  return [...new Set([Math.min(...values), Math.max(...values)].map((end) => format(end)))].join(" to ");
}

export const plainName = (id: string) => findColumn(id)?.name;

export function formatInterval(interval: [number, number] | null | undefined): string | undefined {
  return interval ? `[${interval.map(rho).join(", ")}]` : undefined;
}

/** How a chart prints its numbers. A figure names one, since it holds no functions. */
export const FORMATS = { rho, count, percent, quantity, rank: (value: number) => fixed(value, 2) };
export type Format = keyof typeof FORMATS;

export function scopeName(variant: string): string {
  const { scope, k } = parseVariant(variant);
  if (scope === "full") return "whole vocabulary";
  return k ? `within the top ${k} tokens` : "within the recorded top tokens";
}

export function seriesName(series: Series, temperatures?: number[]): string {
  const name = (id: string) => findColumn(id, temperatures)?.name ?? id;
  if ("flag" in series) return `${name(series.flag)}, cut at a threshold`;
  if ("value" in series) return name(series.value) + (series.variant ? ` (${scopeName(series.variant)})` : "");
  if (series.rater !== undefined) return `${series.rater}’s rank`;
  return `panel ${series.panel}’s rank${series.without === undefined ? "" : ` without ${series.without}`}`;
}
