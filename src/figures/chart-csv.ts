import { writeCsv } from "../util/csv.ts";
import { pathTable } from "./path-table.ts";
import type { Bars, Chart, Lines, Point, Table } from "./spec.ts";

type Row = Record<string, string | number | undefined>;

const OURS = "this study";
const THEIRS = "reported by the paper";

function own({ value = Number.NaN, interval, n }: Partial<Point>, where: Row): Row[] {
  // An open end is left empty.
  const [low, high] = interval?.map((end) => (Number.isFinite(end) ? end : undefined)) ?? [];
  return Number.isNaN(value) ? [] : [{ ...where, source: OURS, value, low, high, n }];
}
const theirs = (value: number | undefined, where: Row): Row[] =>
  value === undefined ? [] : [{ ...where, source: THEIRS, value }];
const either = (value: number, reported: boolean | undefined, where: Row) =>
  reported ? theirs(value, where) : own({ value }, where);

function barRows({ groups }: Bars): Row[] {
  return groups.flatMap(({ title: group, rows, rules = [], gaps = [] }) => [
    ...rows.flatMap((row) => [
      ...own(row, { group, series: row.label }),
      ...theirs(row.reported, { group, series: row.label }),
    ]),
    ...rules.flatMap(({ value, series = "mean", reported }) => either(value, reported, { group, series })),
    ...gaps.flatMap(({ from, to, label, reported }) => either(to - from, reported, { group, series: label })),
  ]);
}

function lineRows({ panels }: Lines): Row[] {
  return panels.flatMap(({ title: group, x, lines, reported = [] }) => [
    ...lines.flatMap(({ label, points }) =>
      points.flatMap((point, i) => own(point, { group, series: label, at: x[i] })),
    ),
    ...lines.flatMap(({ label, halfLife = {} }) => own(halfLife, { group, series: label, at: "half-life" })),
    ...reported.flatMap((value, i) => theirs(value, { group, at: x[i] })),
  ]);
}

function tableRows({ columns, rows }: Table): Row[] {
  return rows.flatMap(([name, ...cells]) =>
    cells.flatMap(({ value, interval }, i) => {
      const { group, label, reported } = columns[i + 1];
      const where = { group, series: name.text, at: label };
      return reported ? theirs(value ?? undefined, where) : own({ value: value ?? undefined, interval }, where);
    }),
  );
}

function listRows(chart: Chart): Row[] {
  if (chart.kind === "bars") return barRows(chart);
  if (chart.kind === "lines") return lineRows(chart);
  return tableRows(chart.kind === "paths" ? pathTable(chart) : chart);
}

/** Every number of a chart, unrounded, one a row, each with its source; then the figure's notes. */
export function chartCsv(chart: Chart, provenance: string, remarks: string[] = []): string {
  const data = listRows(chart).map((row) => ({
    ...row,
    provenance: row.source === OURS ? provenance : "arXiv 2606.01451",
  }));
  return writeCsv(
    ["group", "series", "at", "source", "value", "low", "high", "n", "provenance", "note"],
    [...data, ...remarks.map((note) => ({ note }))],
  );
}
