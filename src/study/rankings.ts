import Papa from "papaparse";
import { at, quote } from "../core/errors.ts";
import { type CsvRow, readCsv } from "./csv.ts";
import type { TraceSummary } from "./summary.ts";

/** One rater's rank for one trace: a row of `rankings.csv`. 1 is the most creative. */
export interface Ranking {
  prompt_id: string;
  panel: string;
  rater: string;
  temperature: number;
  rank: number;
  response: string;
}

const REQUIRED = ["prompt_id", "panel", "rater", "temperature", "rank"];

/** A spreadsheet would run a cell that starts like a formula, so such a cell is written after an apostrophe. */
const FORMULA = /^'*[=+\-@]/;
const unescapeFormula = (cell: string) => (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);

function readRow({ cells }: CsvRow): Ranking {
  const text = (column: string) => {
    if (!cells[column]) throw new Error(`the ${column} is empty`);
    return unescapeFormula(cells[column]);
  };
  const number = (column: string) => {
    const cell = text(column);
    if (!/^\d*[.,]?\d+$/.test(cell)) throw new Error(`the ${column} ${quote(cell)} is not a number from 0 up`);
    return Number(cell.replace(",", "."));
  };
  return {
    prompt_id: text("prompt_id"),
    panel: text("panel"),
    rater: text("rater"),
    temperature: number("temperature"),
    rank: number("rank"),
    response: cells.response ?? "",
  };
}

/** Reads a rankings CSV, and checks every row against the study's traces. */
export function readRankings(csv: string, summaries: TraceSummary[]): Ranking[] {
  const responses = new Map<string, Map<number, string>>();
  for (const { prompt_id, temperature, response } of summaries.filter((summary) => summary.primary)) {
    responses.set(prompt_id, (responses.get(prompt_id) ?? new Map()).set(temperature, response));
  }
  const seen = new Map<string, number>();
  return readCsv(csv, REQUIRED).map((row) =>
    at(`line ${row.line}`, () => {
      const ranking = readRow(row);
      const { prompt_id, panel, rater, temperature } = ranking;
      if (!responses.has(prompt_id)) throw new Error(`the study has no prompt ${quote(prompt_id)}`);
      const response = responses.get(prompt_id)?.get(temperature) ?? "";
      // A prompt that lacks one of the study's traces is left out of the analysis, which is no fault of the file.
      if (!response && !summaries.some((summary) => summary.temperature === temperature)) {
        throw new Error(`the study has no temperature ${temperature}`);
      }
      if (ranking.response && ranking.response !== response) throw new Error("this ballot was cast on another text");
      const key = JSON.stringify([prompt_id, panel, rater, temperature]);
      if (seen.has(key)) throw new Error(`duplicate of line ${seen.get(key)}`);
      seen.set(key, row.line);
      return { ...ranking, response };
    }),
  );
}

export function rankingsCsv(rankings: Ranking[]): string {
  const table = { fields: [...REQUIRED, "response"], data: rankings };
  return `${Papa.unparse(table, { newline: "\n", escapeFormulae: FORMULA })}\n`;
}
