import { group, groups, max, rollup } from "d3-array";
import type { TraceSummary } from "../metrics/summary.ts";
import type { CsvRow } from "../util/csv.ts";
import { quote } from "../util/errors.ts";
import { plural } from "../util/format.ts";
import { shortHash } from "../util/hash.ts";
import { RANKINGS_FILE } from "./manifest.ts";
import { hasPlainId, nameTrace, RankedTraces } from "./ranked-traces.ts";
import {
  foldName,
  formatRows,
  mergeRows,
  type RaterFile,
  type RaterRow,
  type Reading,
  readCell,
  readRaterCsv,
  readRaterRows,
} from "./rater-file.ts";
import type { Study } from "./reader.ts";
import { looksConverted, parseNumber, restoreIds } from "./spreadsheet-cells.ts";
import { loadRaterFile } from "./stored-rows.ts";

/** One rater's rank for one trace: a row of `rankings.csv`. 1 is the most creative. */
export interface Ranking extends RaterRow {
  prompt_id: string;
  temperature: number;
  rank: number;
  /** Tells apart one rater's ballots on one prompt. */
  ballot?: string;
  /** Only in a browser: what its rater was called before, and so in files that were exported then. */
  earlier_names?: string[];
}

/** A row as a browser may hold it: version 0.1.0 named no trace. */
export type StoredRanking = Omit<Ranking, "trace_id"> & { trace_id?: string };

const PLAIN_COLUMNS = ["prompt_id", "panel", "rater", "temperature", "rank", "response"];
const COLUMNS = [...PLAIN_COLUMNS, "trace_id", "ballot"];
/** Of the ranks in an export that was corrected by hand, more than this share are still the same. */
const SAME_RATER_SHARE = 0.75;

const raterKey = ({ panel, rater }: Ranking) => JSON.stringify([foldName(panel), rater]);
const ballotKey = ({ panel, rater, prompt_id, ballot }: Ranking) =>
  JSON.stringify([foldName(panel), rater, prompt_id, ballot || ""]);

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

/** Gives a function that reads a row, and finds its trace. */
function makeRowReader(summaries: TraceSummary[], traces: RankedTraces) {
  const [restoreTrace, restorePrompt] = [restoreIds(summaries, "trace_id"), restoreIds(summaries, "prompt_id")];
  return (cells: CsvRow["cells"], signature: Omit<RaterRow, "trace_id">): Ranking => {
    const { response } = signature;
    const optional = (column: string) => (cells[column] ? readCell(cells, column) : "");
    const prompt_id = restorePrompt(optional("prompt_id"), response);
    // Where decimals have commas, a spreadsheet takes 1.5 for the first of May.
    const isDate = looksConverted(optional("temperature")) && Number.isNaN(parseNumber(optional("temperature")));
    const restored = isDate ? traces.findTemperature(prompt_id, response) : undefined;
    const temperature = restored ?? (cells.temperature ? readNumber(cells, "temperature") : undefined);
    const name = { trace_id: restoreTrace(optional("trace_id"), response), prompt_id, temperature, response };
    const ballot = optional("ballot") || undefined;
    return { ...signature, rank: readNumber(cells, "rank"), ...traces.resolve(name), ballot };
  };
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
function checkRange(read: { row: Ranking; line: CsvRow }[], worstRank: (row: Ranking) => number): void {
  const stray = read.find(({ row }) => row.rank < 1 || row.rank > worstRank(row));
  if (!stray) return;
  const { row } = stray;
  const { line, cells } = stray.line;
  throw new Error(
    `line ${line}: the rank ${cells.rank} is out of range, since ${quote(row.rater)} of panel ${quote(row.panel)} ranks ${plural(worstRank(row), "text")} at a time, and 1 is the best. If these are scores, put them in a ratings CSV, with the columns trace_id, panel, rater, criterion and score`,
  );
}

/** In earlier releases a ballot might count from 0. */
function countFromOne(rows: Ranking[]): Ranking[] {
  const countsFromZero = rollup(
    rows,
    (own) => own.some(({ rank }) => rank === 0) && own.every(({ rank }) => Number.isInteger(rank)),
    ballotKey,
  );
  return rows.map((row) => (countsFromZero.get(ballotKey(row)) ? { ...row, rank: row.rank + 1 } : row));
}

/**
 * Gives the `rows` that were exported under an earlier name of one of the `known` raters that rater's name, or one person
 * would count as two who agree. A namesake is told apart by ranking other prompts, or in another way.
 */
export function followRenames(rows: Ranking[], known: Ranking[]): Ranking[] {
  const before = new Map(
    known.flatMap((row) => (row.earlier_names ?? []).map((rater) => [RANKINGS.key({ ...row, rater }), row] as const)),
  );
  if (before.size === 0) return rows;
  const findRenamed = (own: Ranking[]) => {
    const shared = own.filter((row) => before.has(RANKINGS.key(row)));
    const same = shared.filter((row) => before.get(RANKINGS.key(row))?.rank === row.rank);
    return same.length > SAME_RATER_SHARE * shared.length ? before.get(RANKINGS.key(same[0])) : undefined;
  };
  const renamed = rollup(rows, findRenamed, raterKey);
  return rows.map((row) => {
    const now = renamed.get(raterKey(row));
    return now ? { ...row, rater: now.rater, earlier_names: now.earlier_names } : row;
  });
}

/** A study's rankings, and then those that a browser holds. */
export function joinOwnRankings(stored: Ranking[], own: Ranking[]): Ranking[] {
  // The study may hold the same ballots under both names.
  const once = new Map(followRenames(stored, own).map((row) => [RANKINGS.key(row), row]));
  return mergeRows(RANKINGS, [...once.values()], own);
}

/** Reads a rankings CSV, and checks every row against the study's traces and the `existing` ballots. */
export function readRankings(csv: string, summaries: TraceSummary[], existing: Ranking[] = [], reading: Reading = {}) {
  const { isEarlier, faults = [] } = reading.own ?? {};
  // In earlier releases a temperature meant its first trace.
  const traces = new RankedTraces(summaries, { firstStandsForAll: isEarlier });
  const read = readRaterRows(RANKINGS, readRaterCsv(RANKINGS, csv), existing, {
    ...reading,
    readRow: makeRowReader(summaries, traces),
    revise: (rows) => (isEarlier ? countFromOne(rows) : followRenames(rows, existing)),
  });
  const rows = read.map(({ row }) => row);
  checkApart(rows, existing);
  const worstRank = findWorstRanks(mergeRows(RANKINGS, existing, rows), traces.temperatures.size);
  // The rows that were set aside had places on their ballots too.
  const gaps = group(faults, ({ line }) => line.cells.prompt_id ?? "");
  checkRange(read, (row) => worstRank(row) + ((gaps.get(row.prompt_id) ?? gaps.get(""))?.length ?? 0));
  return rows;
}

export const RANKINGS: RaterFile<Ranking> = {
  name: RANKINGS_FILE,
  required: ["panel", "rater", "rank"],
  known: COLUMNS,
  value: "rank",
  pooledBy: ["panel"],
  signedBy: ["rater", "ballot"],
  read: readRankings,
  // It has `trace_id` and `ballot` only where they say something, so that a study of temperatures keeps its plain file.
  listColumns(rows) {
    if (rows.some(({ ballot }) => ballot)) return COLUMNS;
    return rows.some((row) => row.trace_id && !hasPlainId(row)) ? [...PLAIN_COLUMNS, "trace_id"] : PLAIN_COLUMNS;
  },
  key: (row) => ballotKey(row) + JSON.stringify(row.trace_id || row.temperature),
  describeChange: ({ rater, prompt_id }) => `${quote(rater)} has already ranked ${quote(prompt_id)} in another way`,
};

export const rankingsCsv = (rankings: Ranking[]) => formatRows(RANKINGS, rankings);

/** The ballots that a study holds: none, if it has no rankings file. */
export const studyRankings = async (study: Study, summaries: TraceSummary[]) =>
  (await loadRaterFile(RANKINGS, study, summaries)).rows;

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
