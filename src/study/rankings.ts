import { groups, max, rollup } from "d3-array";
import type { TraceSummary } from "../metrics/summary.ts";
import { type CsvRow, readCsv } from "../util/csv.ts";
import { quote } from "../util/errors.ts";
import { plural } from "../util/format.ts";
import { shortHash } from "../util/hash.ts";
import { RANKINGS_FILE } from "./manifest.ts";
import { hasPlainId, nameTrace, RankedTraces } from "./ranked-traces.ts";
import {
  formatRows,
  loadRows,
  mergeRows,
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
  /** Tells apart one rater's ballots on one prompt. */
  ballot?: string;
}

/** A row as a browser may hold it: version 0.1.0 named no trace. */
export type StoredRanking = Omit<Ranking, "trace_id"> & { trace_id?: string };

const REQUIRED = ["panel", "rater", "rank"];
const PLAIN_COLUMNS = ["prompt_id", "panel", "rater", "temperature", "rank", "response"];
const COLUMNS = [...PLAIN_COLUMNS, "trace_id", "ballot"];

const raterKey = ({ panel, rater }: Ranking) => JSON.stringify([panel, rater]);
const ballotKey = ({ panel, rater, prompt_id, ballot }: Ranking) =>
  JSON.stringify([panel, rater, prompt_id, ballot || ""]);

/** The rows of each ballot: one rater's ranks for traces of one prompt that were set against each other. */
export function groupBallots(rows: Ranking[]): Ranking[][] {
  return groups(rows, ballotKey).map(([, ballot]) => ballot);
}

/** A name for the ballot on these traces. Its letter keeps a spreadsheet from taking it for a number. */
export const hashBallot = (traceIds: string[]) => `b${shortHash(JSON.stringify(traceIds.toSorted()), 8)}`;

/** The rankings of several studies as one list. A rater's ballots on one prompt stay apart, under names of their own. */
export function joinRankings(lists: Ranking[][]): Ranking[] {
  const ballots = lists.flatMap(groupBallots);
  const counts = rollup(
    ballots,
    ({ length }) => length,
    ([row]) => ballotKey(row),
  );
  return ballots.flatMap((rows) => {
    const ballot = hashBallot(rows.map(({ trace_id }) => trace_id));
    return counts.get(ballotKey(rows[0])) === 1 ? rows : rows.map((row) => ({ ...row, ballot }));
  });
}

function readNumber(cells: CsvRow["cells"], column: string): number {
  const cell = readCell(cells, column);
  const value = parseNumber(cell);
  if (Number.isNaN(value)) throw new Error(`the ${column} ${quote(cell)} is not a number`);
  return value;
}

function readRow(cells: CsvRow["cells"], traces: RankedTraces): Ranking {
  const optional = (column: string) => cells[column] && readCell(cells, column);
  const row = readRaterRow(cells, COLUMNS);
  const name = {
    trace_id: optional("trace_id"),
    prompt_id: optional("prompt_id"),
    temperature: cells.temperature ? readNumber(cells, "temperature") : undefined,
    response: row.response,
  };
  return { ...row, rank: readNumber(cells, "rank"), ...traces.resolve(name), ballot: optional("ballot") || undefined };
}

/**
 * Gives a function from a row to the worst rank that it can have. A ballot may lack rows, so that is the size of its
 * rater's largest. Where none is whole, one row alone or most of the study's `temperatures` may be part of a ballot on all.
 */
function findWorstRanks(rows: Ranking[], temperatures: number): (row: Ranking) => number {
  const countPlaces = (ballot: Ranking[]) => {
    const { length } = ballot;
    return !ballot[0].ballot && (length === 1 || length > temperatures / 2) ? Math.max(length, temperatures) : length;
  };
  const worst = rollup(rows, (own) => max(groupBallots(own), countPlaces), raterKey);
  return (row) => worst.get(raterKey(row)) ?? 0;
}

/** Refuses rows that would run into an `existing` ballot although they rank other traces, with a first place of their own. */
function checkApart(rows: Ranking[], existing: Ranking[]): void {
  const given = new Set(rows.map(RANKINGS.key));
  const known = new Set(existing.map(RANKINGS.key));
  const won = new Set(existing.filter((row) => row.rank === 1 && !given.has(RANKINGS.key(row))).map(ballotKey));
  const rival = rows.find((row) => row.rank === 1 && !known.has(RANKINGS.key(row)) && won.has(ballotKey(row)));
  if (!rival) return;
  throw new Error(
    `${quote(rival.rater)} has already ranked other traces of ${quote(rival.prompt_id)}; give this ballot a name in a ballot column`,
  );
}

/** Scores run the other way, so taking them for ranks would turn every correlation over. */
function checkRange(rows: Ranking[], lines: CsvRow[], existing: Ranking[], traces: RankedTraces): void {
  const worstRank = findWorstRanks(mergeRows(RANKINGS, existing, rows), traces.temperatures.size);
  const stray = rows.findIndex((row) => row.rank < 1 || row.rank > worstRank(row));
  if (stray < 0) return;
  const [row, { line, cells }] = [rows[stray], lines[stray]];
  throw new Error(
    `line ${line}: the rank ${cells.rank} is out of range, since ${quote(row.rater)} of panel ${quote(row.panel)} ranks ${plural(worstRank(row), "text")} at a time, and 1 is the best. If these are scores, put them in a ratings CSV, with the columns trace_id, panel, rater, criterion and score`,
  );
}

/** Reads a rankings CSV, and checks every row against the study's traces and the `existing` ballots. */
export function readRankings(csv: string, summaries: TraceSummary[], existing: Ranking[] = []): Ranking[] {
  const traces = new RankedTraces(summaries);
  const lines = readCsv(csv, REQUIRED);
  const rows = readLines(RANKINGS, lines, existing, (cells) => readRow(cells, traces));
  checkApart(rows, existing);
  checkRange(rows, lines, existing, traces);
  return rows;
}

/** In earlier releases a temperature meant its first trace, and a rater might count from 0. */
function readEarlierRankings(csv: string, summaries: TraceSummary[]): Ranking[] {
  const traces = new RankedTraces(summaries, { firstStandsForAll: true });
  const lines = readCsv(csv, REQUIRED);
  const given = readLines(RANKINGS, lines, [], (cells) => readRow(cells, traces));
  const countsFromZero = rollup(
    given,
    (own) => own.some(({ rank }) => rank === 0) && own.every(({ rank }) => Number.isInteger(rank)),
    raterKey,
  );
  const rows = given.map((row) => (countsFromZero.get(raterKey(row)) ? { ...row, rank: row.rank + 1 } : row));
  checkRange(rows, lines, [], traces);
  return rows;
}

/** It has `trace_id` and `ballot` only where they say something, so that a study of temperatures keeps its plain file. */
export function rankingsCsv(rankings: Ranking[]): string {
  const isNamed = rankings.some(({ ballot }) => ballot);
  const hasIds = isNamed || rankings.some((row) => row.trace_id && !hasPlainId(row));
  return formatRows(isNamed ? COLUMNS : [...PLAIN_COLUMNS, ...(hasIds ? ["trace_id"] : [])], rankings);
}

export const RANKINGS: RaterFile<Ranking> = {
  name: RANKINGS_FILE,
  read: readRankings,
  readEarlier: readEarlierRankings,
  toCsv: rankingsCsv,
  key: (row) => ballotKey(row) + JSON.stringify(row.trace_id || row.temperature),
  checkSame({ rater, prompt_id, rank }, earlier) {
    if (rank !== earlier.rank) throw new Error(`${quote(rater)} has already ranked ${quote(prompt_id)} in another way`);
  },
};

/** The ballots that a study holds: none, if it has no rankings file. */
export const studyRankings = (study: Study, summaries: TraceSummary[]) => loadRows(RANKINGS, study, summaries);

/** Gives a function that names a stored row's trace, if the row was cast on one of these very texts. */
export function tieToTraces(summaries: TraceSummary[]): (row: StoredRanking) => Ranking | undefined {
  const traces = new RankedTraces(summaries);
  return (row) => {
    const trace = traces.match(row);
    return trace && { ...row, ...nameTrace(trace) };
  };
}

/** The rows that were cast on these very texts. */
export function castOn(rows: StoredRanking[], summaries: TraceSummary[] = []): Ranking[] {
  return rows.map(tieToTraces(summaries)).filter((row) => row !== undefined);
}
