import type { TraceSummary } from "../metrics/summary.ts";
import { type CsvRow, readCsv } from "../util/csv.ts";
import { quote } from "../util/errors.ts";
import { RANKINGS_FILE } from "./manifest.ts";
import {
  formatRows,
  holdsHash,
  loadRows,
  parseNumber,
  type RaterFile,
  type RaterRow,
  readCell,
  readLines,
  readRaterRow,
} from "./rater-file.ts";
import type { Study } from "./reader.ts";

/** One rater's rank for one trace: a row of `rankings.csv`. 1 is the most creative. */
export interface Ranking extends RaterRow {
  prompt_id: string;
  temperature: number;
  rank: number;
}

const REQUIRED = ["prompt_id", "panel", "rater", "temperature", "rank"];
const COLUMNS = [...REQUIRED, "response"];

function readNumber(cells: CsvRow["cells"], column: string): number {
  const cell = readCell(cells, column);
  if (!(parseNumber(cell) >= 0)) throw new Error(`the ${column} ${quote(cell)} is not a number from 0 up`);
  return parseNumber(cell);
}

/** Reads a rankings CSV, and checks every row against the study's traces and the `existing` ballots. */
export function readRankings(csv: string, summaries: TraceSummary[], existing: Ranking[] = []): Ranking[] {
  const responses = new Map<string, Map<number, string>>();
  for (const { prompt_id, temperature, response } of summaries.filter((summary) => summary.primary)) {
    responses.set(prompt_id, (responses.get(prompt_id) ?? new Map()).set(temperature, response));
  }
  return readLines(RANKINGS, readCsv(csv, REQUIRED), existing, (cells) => {
    const prompt_id = readCell(cells, "prompt_id");
    const row = readRaterRow(cells, COLUMNS);
    const [temperature, rank] = [readNumber(cells, "temperature"), readNumber(cells, "rank")];
    if (!responses.has(prompt_id)) throw new Error(`the study has no prompt ${quote(prompt_id)}`);
    const response = responses.get(prompt_id)?.get(temperature) ?? "";
    // A prompt that lacks one of the study's traces is left out of the analysis, which is no fault of the file.
    if (!response && !summaries.some((summary) => summary.temperature === temperature)) {
      throw new Error(`the study has no temperature ${temperature}`);
    }
    if (row.response && !holdsHash(row.response, response)) throw new Error("this ballot was cast on another text");
    return { ...row, prompt_id, temperature, rank, response };
  });
}

export const rankingsCsv = (rankings: Ranking[]) => formatRows(COLUMNS, rankings);

export const RANKINGS: RaterFile<Ranking> = {
  name: RANKINGS_FILE,
  read: readRankings,
  toCsv: rankingsCsv,
  key: ({ prompt_id, panel, rater, temperature }) => JSON.stringify([prompt_id, panel, rater, temperature]),
  checkSame({ rater, prompt_id, rank }, earlier) {
    if (rank !== earlier.rank) throw new Error(`${quote(rater)} has already ranked ${quote(prompt_id)} in another way`);
  },
};

/** The ballots that a study holds: none, if it has no rankings file. */
export const studyRankings = (study: Study, summaries: TraceSummary[]) => loadRows(RANKINGS, study, summaries);

/** The rows that were cast on these very texts. */
export function castOn(rows: Ranking[], summaries: TraceSummary[] = []): Ranking[] {
  const key = (row: Ranking | TraceSummary) => JSON.stringify([row.prompt_id, row.temperature, row.response]);
  const texts = new Set(summaries.filter((summary) => summary.primary).map(key));
  return rows.filter((row) => texts.has(key(row)));
}
