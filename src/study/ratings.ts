import type { TraceSummary } from "../metrics/summary.ts";
import { quote } from "../util/errors.ts";
import { RATINGS_FILE } from "./manifest.ts";
import {
  foldName,
  type RaterFile,
  type RaterRow,
  type Reading,
  readCell,
  readName,
  readRaterCsv,
  readRaterRows,
  StaleRow,
} from "./rater-file.ts";
import { holdsText, parseNumber, restoreIds } from "./spreadsheet-cells.ts";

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

function readRatings(csv: string, summaries: TraceSummary[], existing: Rating[] = [], reading: Reading = {}): Rating[] {
  const responses = new Map(summaries.map(({ trace_id, response }) => [trace_id, response]));
  const restoreId = restoreIds(summaries, "trace_id");
  const table = readRaterCsv(RATINGS, csv);
  const hasCommas = table.lines.some(({ cells: { score = "" } }) => /,/.test(score) && !MAY_BE_THOUSANDS.test(score));
  const read = readRaterRows(RATINGS, table, existing, {
    ...reading,
    readRow(cells, row) {
      const trace_id = restoreId(readCell(cells, "trace_id"), row.response);
      const response = responses.get(trace_id);
      if (!response) {
        throw new Error(`the study has no trace ${quote(trace_id)}; its ids are like ${quote(summaries[0].trace_id)}`);
      }
      if (row.response && !holdsText(row.response, response))
        throw new StaleRow("this score was given to another text");
      const score = readScore(readCell(cells, "score"), hasCommas ? "," : ".");
      return { ...row, trace_id, criterion: readName(cells, "criterion"), score, response };
    },
  });
  return read.map(({ row }) => row);
}

export const RATINGS: RaterFile<Rating> = {
  name: RATINGS_FILE,
  required: REQUIRED,
  known: COLUMNS,
  value: "score",
  pooledBy: ["panel", "criterion"],
  signedBy: ["rater"],
  read: readRatings,
  listColumns: () => COLUMNS,
  key: ({ trace_id, panel, rater, criterion }) =>
    JSON.stringify([trace_id, foldName(panel), rater, foldName(criterion)]),
  describeChange: ({ rater, trace_id, criterion }, earlier) =>
    `${quote(rater)} has already given ${quote(trace_id)} ${earlier.score} for ${quote(criterion)}`,
};

/** The rows that score these very texts. */
export function selectRatings(rows: Rating[], summaries: TraceSummary[] = []): Rating[] {
  const responses = new Map(summaries.map(({ trace_id, response }) => [trace_id, response]));
  return rows.filter(({ trace_id, response }) => responses.get(trace_id) === response);
}
