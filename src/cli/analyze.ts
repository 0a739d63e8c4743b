import { quote } from "../core/errors.ts";
import { BASELINE_IDS } from "../core/features.ts";
import { leftOut } from "../figures/parts.ts";
import type { Table } from "../figures/spec.ts";
import { appendTable, correlationTable } from "../figures/tables.ts";
import { openStudy } from "../server/study-folder.ts";
import { CONTROL_IDS } from "../study/analysis.ts";
import { RANKINGS_FILE, studyCaveats } from "../study/manifest.ts";
import { TABLE_2_FEATURES } from "../study/paper.ts";
import { type AnalyzeOptions, analyzeStudy, buildReport } from "../study/report.ts";

/** The study's own columns: the first to the left, the rest to the right. */
function asText(title: string, { columns, rows }: Table): string {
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

export async function analyze(folder: string, { json, ...options }: AnalyzeOptions & { json?: boolean }) {
  const { scope, k, family } = options;
  const study = await openStudy(folder);
  const { temperatures } = study.manifest;
  if (!options.recompute) await study.verify();
  const { analysis, summaries } = await analyzeStudy(study, options);
  for (const note of [...studyCaveats(study.manifest), ...leftOut(analysis)]) console.error(note);
  if (json) return console.log(JSON.stringify({ scope, k, family, ...buildReport(analysis, summaries) }));

  const ids = [...TABLE_2_FEATURES, ...BASELINE_IDS, ...CONTROL_IDS];
  const pair = temperatures.slice(0, 2).join("|");
  const seconds = [...analysis.panels.keys()].map((panel) =>
    asText(
      `Table 2. Within-prompt Spearman ρ against panel ${quote(panel)}, ${scope} scope${k ? `, K = ${k}` : ""}`,
      correlationTable(analysis, [panel], ids, pair),
    ),
  );
  if (seconds.length === 0)
    seconds.push(`Table 2 needs rankings, and this study has no ${RANKINGS_FILE}; see \`thermoscope judge\`.`);
  console.log([asText("Table 1. Draws from outside the top K", appendTable(analysis)), ...seconds].join("\n\n"));
}
