import type { TraceSummary } from "../metrics/summary.ts";
import { type CsvRow, readCsv, unescapeFormula, writeCsv } from "../util/csv.ts";
import { quote, withErrorContext } from "../util/errors.ts";
import { decodeText } from "../util/lines.ts";
import { utf8 } from "../util/strings.ts";
import { RANKINGS_FILE } from "./manifest.ts";
import type { Study } from "./reader.ts";
import type { StudyStore } from "./store.ts";

/** One rater's rank for one trace: a row of `rankings.csv`. 1 is the most creative. */
export interface Ranking {
  prompt_id: string;
  panel: string;
  rater: string;
  temperature: number;
  rank: number;
  response: string;
  /** Columns of the user's own, which are kept when the file is written again. */
  others?: Record<string, string>;
}

const REQUIRED = ["prompt_id", "panel", "rater", "temperature", "rank"];
const COLUMNS = [...REQUIRED, "response"];

function readRow({ cells }: CsvRow): Ranking {
  const text = (column: string) => {
    if (!cells[column]) throw new Error(`the ${column} is empty; fill it in, or delete the row`);
    return unescapeFormula(cells[column]);
  };
  const number = (column: string) => {
    const cell = text(column);
    if (!/^\d*[.,]?\d+(e[+-]?\d\d?)?$/i.test(cell))
      throw new Error(`the ${column} ${quote(cell)} is not a number from 0 up`);
    return Number(cell.replace(",", "."));
  };
  const others = Object.entries(cells).filter(([column, cell]) => cell && !COLUMNS.includes(column));
  return {
    prompt_id: text("prompt_id"),
    panel: text("panel"),
    rater: text("rater"),
    temperature: number("temperature"),
    rank: number("rank"),
    response: cells.response ?? "",
    ...(others.length > 0 && { others: Object.fromEntries(others.map(([column]) => [column, text(column)])) }),
  };
}

/** Equal for two rows that rank the same trace for the same rater. */
function rowKey({ prompt_id, panel, rater, temperature }: Ranking): string {
  return JSON.stringify([prompt_id, panel, rater, temperature]);
}

/** Reads a rankings CSV, and checks every row against the study's traces and the `existing` ballots. */
export function readRankings(csv: string, summaries: TraceSummary[], existing: Ranking[] = []): Ranking[] {
  const responses = new Map<string, Map<number, string>>();
  for (const { prompt_id, temperature, response } of summaries.filter((summary) => summary.primary)) {
    responses.set(prompt_id, (responses.get(prompt_id) ?? new Map()).set(temperature, response));
  }
  const seen = new Map<string, number>();
  const checkUnchanged = changeCheck(existing);
  return readCsv(csv, REQUIRED).map((row) =>
    withErrorContext(`line ${row.line}`, () => {
      const ranking = readRow(row);
      const { prompt_id, temperature } = ranking;
      if (!responses.has(prompt_id)) throw new Error(`the study has no prompt ${quote(prompt_id)}`);
      const response = responses.get(prompt_id)?.get(temperature) ?? "";
      // A prompt that lacks one of the study's traces is left out of the analysis, which is no fault of the file.
      if (!response && !summaries.some((summary) => summary.temperature === temperature)) {
        throw new Error(`the study has no temperature ${temperature}`);
      }
      if (ranking.response && ranking.response !== response) throw new Error("this ballot was cast on another text");
      const key = rowKey(ranking);
      if (seen.has(key)) throw new Error(`duplicate of line ${seen.get(key)}`);
      seen.set(key, row.line);
      return checkUnchanged({ ...ranking, response });
    }),
  );
}

/** The ballots that a study holds: none, if it has no rankings file. */
export async function studyRankings({ source }: Study, summaries: TraceSummary[]): Promise<Ranking[]> {
  const bytes = await source.read(RANKINGS_FILE);
  return bytes
    ? withErrorContext(`${source.name}/${RANKINGS_FILE}`, () => readRankings(decodeText(bytes), summaries))
    : [];
}

/** A ballot is never changed, so this makes a check that refuses a row which differs from an existing one. */
export function changeCheck(existing: Ranking[]): (row: Ranking) => Ranking {
  const ranks = new Map(existing.map((row) => [rowKey(row), row.rank]));
  return (row) => {
    if ((ranks.get(rowKey(row)) ?? row.rank) === row.rank) return row;
    throw new Error(`${quote(row.rater)} has already ranked ${quote(row.prompt_id)} in another way`);
  };
}

/** The rows that are not among the `existing` ones. */
export function newRankings(existing: Ranking[], rows: Ranking[]): Ranking[] {
  const known = new Set(existing.map(rowKey));
  return rows.filter((row) => !known.has(rowKey(row)));
}

/** The rows that were cast on these very texts. */
export function castOn(rows: Ranking[], summaries: TraceSummary[] = []): Ranking[] {
  const key = (row: Ranking | TraceSummary) => JSON.stringify([row.prompt_id, row.temperature, row.response]);
  const texts = new Set(summaries.filter((summary) => summary.primary).map(key));
  return rows.filter((row) => texts.has(key(row)));
}

export function rankingsCsv(rankings: Ranking[]): string {
  const fields = [...new Set([...COLUMNS, ...rankings.flatMap((row) => Object.keys(row.others ?? {}))])];
  const rows = rankings.map((row) => ({ ...row, ...row.others }));
  return writeCsv(fields, rows);
}

export const writeRankings = (store: StudyStore, rankings: Ranking[]) =>
  store.write(RANKINGS_FILE, utf8(rankingsCsv(rankings)));
