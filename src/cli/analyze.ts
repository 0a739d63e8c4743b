import { type AnalyzeOptions, analyzeStudy } from "../analysis/analyze-study.ts";
import { areAllSupplied, describeLeftOut } from "../analysis/left-out.ts";
import { buildReport } from "../analysis/report.ts";
import { buildScorecard } from "../analysis/scorecard.ts";
import { scopeName } from "../figures/format.ts";
import { appendTable, correlationTable } from "../figures/tables.ts";
import { CONTROL_IDS } from "../metrics/columns.ts";
import { BASELINE_IDS } from "../metrics/features.ts";
import { TABLE_2_FEATURES } from "../metrics/paper-features.ts";
import { RANKINGS_FILE, studyCaveats } from "../study/manifest.ts";
import { summarizeInThreads } from "../study/node/threads.ts";
import { openStudyFolder } from "../study/stores/node/folder.ts";
import { conditionName } from "../trace/condition.ts";
import { arePlain } from "../trace/setups.ts";
import { quote } from "../util/errors.ts";
import { ratingTexts, scorecardText, tableText } from "./figure-text.ts";

export async function analyze(folder: string, { json, ...options }: AnalyzeOptions & { json?: boolean }) {
  const { scope, k, family } = options;
  const study = await openStudyFolder(folder);
  if (!options.recompute) await study.verify();
  const { analysis, summaries, setAside } = await analyzeStudy(study, options, summarizeInThreads);
  const leftOut = describeLeftOut(analysis, analysis.panels.size === 0);
  for (const note of [...studyCaveats(study.manifest), ...setAside, ...leftOut]) console.error(note);
  if (json) return console.log(JSON.stringify({ scope, k, family, ...buildReport(analysis, summaries) }));

  const rows = [...TABLE_2_FEATURES, ...BASELINE_IDS, ...CONTROL_IDS];
  const rated = ratingTexts(analysis.ratings, rows, scopeName(analysis.variant));
  if (areAllSupplied(summaries)) {
    const advice = `To set its features against scores, add them: thermoscope import ratings.csv --out ${folder}`;
    return console.log(rated.join("\n\n") || advice);
  }
  const { axis, studyConditions } = analysis;
  const compared = axis.conditions.map((condition) => conditionName(condition, studyConditions));
  const among = arePlain(studyConditions) ? "" : `, among ${compared.join("; ")}`;
  const seconds = [...analysis.panels.keys()].map((panel) =>
    tableText(
      `Table 2. Within-prompt Spearman ρ against panel ${quote(panel)}, ${scope} scope${k ? `, K = ${k}` : ""}${among}`,
      correlationTable({ analysis, panels: [panel] }, { rows }),
    ),
  );
  if (seconds.length === 0)
    seconds.push(`Table 2 needs rankings, and this study has no ${RANKINGS_FILE}; see \`thermoscope judge\`.`);
  seconds.push(...rated);
  const first = tableText("Table 1. Draws from outside the top K", appendTable(analysis));
  console.log([scorecardText(buildScorecard(analysis)), first, ...seconds].join("\n\n"));
}
