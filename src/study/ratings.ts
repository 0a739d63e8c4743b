import type { TraceSummary } from "../metrics/summary.ts";
import { readCsv } from "../util/csv.ts";
import { quote } from "../util/errors.ts";
import { RATINGS_FILE } from "./manifest.ts";
import {
  formatRows,
  holdsHash,
  parseNumber,
  type RaterFile,
  type RaterRow,
  readCell,
  readLines,
  readName,
  readRaterRow,
} from "./rater-file.ts";

/** One rater's score for one trace on one criterion: a row of `ratings.csv`. The scale is any, and more is more. */
export interface Rating extends RaterRow {
  criterion: string;
  score: number;
}

const REQUIRED = ["trace_id", "panel", "rater", "criterion", "score"];
const COLUMNS = [...REQUIRED, "response"];

/** As in `1,250` or `1.250`, whose mark may part either decimals or thousands. */
const MAY_BE_THOUSANDS = /^\D?[1-9]\d{0,2}[.,]\d{3}$/;

function readScore(cell: string, decimalMark: string): number {
  const score = parseNumber(cell);
  if (Number.isNaN(score)) throw new Error(`the score ${quote(cell)} is not a number`);
  if (MAY_BE_THOUSANDS.test(cell) && !cell.includes(decimalMark)) {
    const [decimal, whole] = [decimalMark, ""].map((mark) => cell.replace(/[.,]/, mark));
    throw new Error(`the score ${quote(cell)} is unclear; write it as ${decimal} or as ${whole}`);
  }
  return score;
}

function readRatings(csv: string, summaries: TraceSummary[], existing: Rating[] = []): Rating[] {
  const responses = new Map(summaries.map(({ trace_id, response }) => [trace_id, response]));
  const lines = readCsv(csv, REQUIRED);
  const hasDecimalCommas = lines.some(({ cells: { score = "" } }) => /,/.test(score) && !MAY_BE_THOUSANDS.test(score));
  return readLines(RATINGS, lines, existing, (cells) => {
    const row = readRaterRow(cells, COLUMNS);
    const trace_id = readCell(cells, "trace_id");
    const response = responses.get(trace_id);
    if (!response) {
      throw new Error(`the study has no trace ${quote(trace_id)}; its ids are like ${quote(summaries[0].trace_id)}`);
    }
    if (row.response && !holdsHash(row.response, response)) throw new Error("this score was given to another text");
    const score = readScore(readCell(cells, "score"), hasDecimalCommas ? "," : ".");
    return { ...row, trace_id, criterion: readName(cells, "criterion"), score, response };
  });
}

export const RATINGS: RaterFile<Rating> = {
  name: RATINGS_FILE,
  read: readRatings,
  toCsv: (rows) => formatRows(COLUMNS, rows),
  key: ({ trace_id, panel, rater, criterion }) => JSON.stringify([trace_id, panel, rater, criterion]),
  checkSame({ rater, trace_id, criterion, score }, earlier) {
    if (score === earlier.score) return;
    throw new Error(`${quote(rater)} has already given ${quote(trace_id)} ${earlier.score} for ${quote(criterion)}`);
  },
};

/** The rows that score these very texts. */
export function selectRatings(rows: Rating[], summaries: TraceSummary[] = []): Rating[] {
  const responses = new Map(summaries.map(({ trace_id, response }) => [trace_id, response]));
  return rows.filter(({ trace_id, response }) => responses.get(trace_id) === response);
}
