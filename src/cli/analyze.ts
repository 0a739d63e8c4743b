import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Scope } from "../core/distribution.ts";
import { BASELINE_IDS } from "../core/features.ts";
import { openStudy } from "../server/study-folder.ts";
import { RANKINGS_FILE } from "../study/manifest.ts";
import { readRankings } from "../study/rankings.ts";
import { type AppendRow, buildReport, CONTROL_IDS, type Report } from "../study/report.ts";
import reported from "../study/reported.json" with { type: "json" };
import { readTextFile } from "./support/files.ts";

const UNKNOWN = "–";
const whole = (value: number | null) => value?.toLocaleString("en") ?? UNKNOWN;
const fixed = (value: number | null | undefined, digits = 3) => value?.toFixed(digits) ?? UNKNOWN;

/** The first column to the left, the rest to the right. */
function table(title: string, rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, i: number) => (i ? cell.padStart(widths[i]) : cell.padEnd(widths[i]));
  return [title, ...rows.map((row) => row.map(pad).join("  "))].join("\n");
}

function table1(rows: AppendRow[]): string {
  const counts = ({ positions, appends }: Pick<AppendRow, "positions" | "appends">) => [
    whole(positions),
    whole(appends),
    appends === null || !positions ? UNKNOWN : `${((100 * appends) / positions).toFixed(2)}%`,
  ];
  const positions = rows.reduce((sum, row) => sum + row.positions, 0);
  const appends = rows.some((row) => row.appends === null)
    ? null
    : rows.reduce((sum, row) => sum + (row.appends ?? 0), 0);
  return table("Table 1. Draws from outside the top K", [
    ["T", "K", "positions", "appends", "rate"],
    ...rows.map((row) => [`${row.temperature}`, whole(row.k), ...counts(row)]),
    ["total", "", ...counts({ positions, appends })],
  ]);
}

function table2({ correlations }: Report, scope: Scope, temperatures: number[]): string[] {
  const ids = [...reported.table2.map((row) => row.feature), ...BASELINE_IDS, ...CONTROL_IDS];
  const pair = temperatures.slice(0, 2).join("|");
  const tables = Object.entries(correlations).map(([panel, features]) =>
    table(`Table 2. Within-prompt Spearman ρ against panel ${JSON.stringify(panel)}, ${scope} scope`, [
      ["feature", "n", "ρ", "|ρ| ≥ 0.6", `pair accuracy ${pair}`],
      ...ids.map((id) => {
        const { n, rho, frac_ge_0_6, pair_accuracy } = features[id];
        return [id, whole(n), fixed(rho), fixed(frac_ge_0_6, 2), fixed(pair_accuracy[pair])];
      }),
    ]),
  );
  return tables.length ? tables : [`Table 2 needs rankings, and this study has no ${RANKINGS_FILE}.`];
}

export async function analyze(folder: string, options: { json?: boolean; scope: Scope; recompute?: boolean }) {
  const { scope } = options;
  const study = await openStudy(folder);
  const summaries = await (options.recompute ? study.computeSummaries(scope) : study.summaries(scope));
  const path = join(folder, RANKINGS_FILE);
  const rankings = existsSync(path) ? await readTextFile(path, (csv) => readRankings(csv, summaries)) : [];
  const { temperatures } = study.manifest;
  const report = buildReport(summaries, rankings, temperatures);
  if (options.json) console.log(JSON.stringify({ scope, ...report }));
  else console.log([table1(report.table1), ...table2(report, scope, temperatures)].join("\n\n"));
}
