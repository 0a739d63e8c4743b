import { groups } from "d3-array";
import type { RatingAnalysis } from "../analysis/rating-analysis.ts";
import type { Scorecard } from "../analysis/scorecard.ts";
import { VERDICTS } from "../analysis/verdicts.ts";
import { pointCell } from "../figures/chart-data.ts";
import { pathTable } from "../figures/path-table.ts";
import { describeScores, ratingTable, warnOfFewPrompts } from "../figures/ratings.ts";
import type { Chart, FigureSpec, Table } from "../figures/spec.ts";
import { quote } from "../util/errors.ts";

/** The study's own columns: the first to the left, the rest to the right. */
export function tableText(title: string, { columns, rows }: Pick<Table, "columns" | "rows">): string {
  const own = [...columns.keys()].filter((i) => !columns[i].reported);
  const lines = [
    own.map((i) => columns[i].label),
    ...rows
      .filter((cells) => own.some((i) => cells[i].value !== undefined && cells[i].value !== null))
      .map((cells) => own.map((i) => [cells[i].text, cells[i].aside ?? []].flat().join(" "))),
  ];
  const widths = own.map((_, i) => Math.max(...lines.map((line) => line[i].length)));
  const pad = (cell: string, i: number) => (i ? cell.padStart(widths[i]) : cell.padEnd(widths[i]));
  return [title, ...lines.map((line) => line.map(pad).join("  "))].join("\n");
}

function chartTables(chart: Chart): string[] {
  if (chart.kind === "paths") return chartTables(pathTable(chart));
  if (chart.kind === "table") return [tableText("", chart).trimStart()];
  if (chart.kind === "bars") {
    return chart.groups.map(({ title, rows }) =>
      tableText(title, {
        columns: [{ label: "" }, { label: chart.axis }],
        rows: rows.map((row) => [{ text: row.label }, pointCell(row, chart.format)]),
      }),
    );
  }
  return chart.panels.map(({ title, x, steps, lines, format }) =>
    tableText(title, {
      columns: [{ label: chart.axis }, ...lines.map(({ label }) => ({ label }))],
      rows: (steps?.ticks ?? [...x.keys()]).map((i) => [
        { text: x[i] },
        ...lines.map(({ points }) => pointCell(points[i], format)),
      ]),
    }),
  );
}

export function scorecardText({ summary, panel, claims }: Scorecard): string {
  const lines = [
    ["verdict", "the paper says", "reported", "this study"],
    ...claims.map(({ verdict, says, reported, found }) => [VERDICTS[verdict], says, reported, found]),
  ];
  const pad = (cell: string, i: number) => cell.padEnd(Math.max(...lines.map((line) => line[i].length)));
  const title = `Scorecard${panel === null ? "" : `, by panel ${quote(panel)}`}. ${summary}`;
  const notes = claims.flatMap(({ says, note }) => (note ? `${says}. ${note}` : []));
  return [title, ...lines.map((line) => line.map(pad).join("  ").trimEnd()), ...notes].join("\n");
}

/** A figure for a terminal. */
export function figureText({ title, caption, chart, notes = [], lacks = [] }: FigureSpec): string {
  return [`${title}\n${caption}`, ...(chart ? chartTables(chart) : []), [...notes, ...lacks].join("\n")].join("\n\n");
}

/** A table for each panel that has given ratings. */
export function ratingTexts(ratings: RatingAnalysis, features: string[], scope: string): string[] {
  return groups(ratings.scores, ({ panel }) => panel).map(([panel, columns]) => {
    const title = `Ratings. Spearman ρ across traces [95% interval] against the mean score of panel ${quote(panel)}, ${scope}`;
    const table = tableText(title, ratingTable(ratings, columns, features));
    const leftOut = features.filter((id) => columns.every((scores) => ratings.correlation(scores, id).rho === null));
    const note = `These have no ρ, since they are unknown, or they or the scores never vary: ${leftOut.join(", ")}.`;
    const notes = [...describeScores(ratings, columns), ...warnOfFewPrompts(columns)];
    return [table, ...(leftOut.length > 0 ? [note] : []), ...notes].join("\n");
  });
}
