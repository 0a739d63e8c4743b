// What a study's two files of raters' judgements, its rankings and its ratings, have in common.
import type { TraceSummary } from "../metrics/summary.ts";
import { type CsvHeader, type CsvRow, findHeader, readCsvRows, unescapeFormula, writeCsv } from "../util/csv.ts";
import { addErrorContext, ChangedRow } from "../util/errors.ts";
import { noteLeftOut } from "../util/left-out.ts";

/** One rater's judgement of one trace. */
export interface RaterRow {
  /** In rankings, empty where the prompt has no trace at the row's temperature. */
  trace_id: string;
  panel: string;
  rater: string;
  /** The short hash of the text that was judged. */
  response: string;
  /** Columns of the user's own, by their titles. They go wherever the row goes. */
  others?: Record<string, string>;
}

interface Fault {
  line: CsvRow;
  error: Error;
}

/** What reading a study's own file found, besides its rows. */
export interface OwnFile {
  /** Whether an earlier release made the study. */
  isEarlier: boolean;
  /** The line of each row, by its key. */
  lines: Map<string, CsvRow>;
  /** The lines that could not be used. */
  faults: Fault[];
}

export interface Reading {
  /** Given for a study's own file, where a bad line is set aside and does not refuse the rest. */
  own?: OwnFile;
  /** Given for a file that is added, whose rows on other texts are left out, since nobody can put those right. */
  stale?: Fault[];
  /** Whether a row may differ from an existing one, which it is then to replace. */
  replace?: boolean;
}

type NameColumn<Row> = { [Column in keyof Row]-?: Row[Column] extends string | undefined ? Column : never }[keyof Row];

export interface RaterFile<Row extends RaterRow> {
  /** Its name in a study's folder. */
  name: string;
  required: string[];
  /** All the columns that have a meaning. Any other is the user's own. */
  known: string[];
  /** The column that holds the judgement. */
  value: keyof Row & string;
  /** Columns of names that rows are pooled by, where `Human` and `human` are one. */
  pooledBy: NameColumn<Row>[];
  /** Columns of names that tell raters and their ballots apart. An added row takes an existing spelling of them. */
  signedBy: NameColumn<Row>[];
  /** Reads a CSV, and checks every row against the study's traces and the `existing` rows. */
  read(csv: string, summaries: TraceSummary[], existing?: Row[], reading?: Reading): Row[];
  /** The columns that these rows need. */
  listColumns(rows: Row[]): string[];
  /** Equal for two rows that answer the same question for the same rater. */
  key(row: Row): string;
  /** Says that `row` answers that question in another way than the `earlier` row did. */
  describeChange(row: Row, earlier: Row): string;
}

/** A row that could mean several traces. That is a fault of the whole file, which lacks a column. */
export class UnclearRow extends Error {}

/** A row that judges a text which the study does not hold. */
export class StaleRow extends Error {}

/** A cell that must be filled. */
export function readCell(cells: CsvRow["cells"], column: string): string {
  if (!cells[column]) throw new Error(`the ${column} is empty; fill it in, or delete the row`);
  return unescapeFormula(cells[column]);
}

/** A name that rows are grouped by. An accent can be spelt in two ways, which must not make two raters of one. */
export const readName = (cells: CsvRow["cells"], column: string) => readCell(cells, column).normalize();

/** Equal for names that differ only in case, or in the zeros that a spreadsheet takes from `007`. */
export const foldName = (name: string) => name.toLowerCase().replace(/^0+(?=\d+$)/, "");

/** The `rows`, with each name in these columns spelt as it first is in `models`. */
function respell<Row>(columns: NameColumn<Row>[], rows: Row[], models: Row[]): Row[] {
  return columns.reduce((spelt, column) => {
    const readOwn = (row: Row) => String(row[column] ?? "");
    const names = new Set(models.map(readOwn));
    const first = new Map([...names].reverse().map((name) => [foldName(name), name]));
    return spelt.map((row) => {
      const name = first.get(foldName(readOwn(row)));
      return name && name !== readOwn(row) ? { ...row, [column]: name } : row;
    });
  }, rows);
}

/** Makes a check that refuses a row which differs from an existing one. */
export function changeCheck<Row extends RaterRow>(file: RaterFile<Row>, existing: Row[]): (row: Row) => Row {
  const known = new Map(existing.map((row) => [file.key(row), row]));
  return (row) => {
    const earlier = known.get(file.key(row)) ?? row;
    if (row[file.value] !== earlier[file.value]) throw new ChangedRow(file.describeChange(row, earlier));
    return row;
  };
}

export function readRaterCsv<Row extends RaterRow>(file: RaterFile<Row>, csv: string) {
  const header = findHeader(csv, file.required);
  return { header, lines: readCsvRows(csv, header) };
}

/** The cells that every row has, besides those that name its trace. */
function readSignature(cells: CsvRow["cells"], { names, titles }: CsvHeader, known: string[]) {
  const others = names.flatMap((name, i) =>
    known.includes(name) || (!cells[name] && name === `column_${i + 1}`)
      ? []
      : [[titles[i], unescapeFormula(cells[name] ?? "")]],
  );
  return {
    panel: readName(cells, "panel"),
    rater: readName(cells, "rater"),
    response: cells.response ?? "",
    ...(others.length > 0 && { others: Object.fromEntries(others) }),
  };
}

interface LineReader<Row> extends Reading {
  readRow(cells: CsvRow["cells"], signature: Omit<RaterRow, "trace_id">): Row;
  /** Puts right what shows only in all the rows together. It keeps their order. */
  revise?(rows: Row[]): Row[];
}

/** Reads each line of a CSV, and refuses one that repeats another or changes an `existing` row. Errors name the line. */
export function readRaterRows<Row extends RaterRow>(
  file: RaterFile<Row>,
  { header, lines }: ReturnType<typeof readRaterCsv>,
  existing: Row[],
  { readRow, revise = (rows) => rows, own, stale, replace }: LineReader<Row>,
): { row: Row; line: CsvRow }[] {
  if (lines.length === 0 && !own) throw new Error("the file has a header, but no rows");
  function attempt(line: CsvRow, read: () => Row) {
    try {
      return [{ row: read(), line }];
    } catch (cause) {
      const error = addErrorContext(`line ${line.line}`, cause);
      const faults = own?.faults ?? (cause instanceof StaleRow ? stale : undefined);
      if (!faults || cause instanceof UnclearRow) throw error;
      faults.push({ line, error });
      return [];
    }
  }
  const read = lines.flatMap((line) =>
    attempt(line, () => readRow(line.cells, readSignature(line.cells, header, file.known))),
  );
  const given = read.map(({ row }) => row);
  const spelt = respell(file.pooledBy, given, [...existing, ...given]);
  const seen = own?.lines ?? new Map<string, CsvRow>();
  const checkUnchanged = changeCheck(file, replace ? [] : existing);
  return revise(adoptNames(file, spelt, existing)).flatMap((row, i) =>
    attempt(read[i].line, () => {
      const twin = seen.get(file.key(row));
      if (twin) throw new Error(`duplicate of line ${twin.line}`);
      seen.set(file.key(row), read[i].line);
      return checkUnchanged(row);
    }),
  );
}

/** Reads a file that is added to the `existing` rows. A few stale rows are left out, and any other bad one refuses it. */
export function readAddedRows<Row extends RaterRow>(
  file: RaterFile<Row>,
  csv: string,
  summaries: TraceSummary[],
  existing: Row[],
  replace?: boolean,
): { rows: Row[]; notes: string[] } {
  const stale: Fault[] = [];
  const rows = file.read(csv, summaries, existing, { stale, replace });
  const errors = stale.map(({ error }) => error);
  return { rows, notes: noteLeftOut(errors, rows.length, "row") };
}

/** A rater or a ballot that is new only by its spelling is the existing one. */
function adoptNames<Row extends RaterRow>(file: RaterFile<Row>, rows: Row[], existing: Row[]): Row[] {
  const known = new Set(existing.map(file.key));
  return respell(file.signedBy, rows, existing).map((row, i) => (known.has(file.key(rows[i])) ? rows[i] : row));
}

/** The `existing` rows, and then those of `rows` that are not among them. */
export function mergeRows<Row extends RaterRow>(file: RaterFile<Row>, existing: Row[], rows: Row[]): Row[] {
  const known = new Set(existing.map(file.key));
  const merged = [...existing, ...rows.filter((row) => !known.has(file.key(row)))];
  return respell(file.pooledBy, merged, merged);
}

/** The columns that these rows need and then the user's own, and each row's cells. */
export function tabulateRows<Row extends RaterRow>(file: RaterFile<Row>, rows: Row[]) {
  const titles = [...new Set([...file.listColumns(rows), ...rows.flatMap((row) => Object.keys(row.others ?? {}))])];
  return { titles, records: rows.map(({ others, ...row }): Record<string, unknown> => ({ ...row, ...others })) };
}

export function formatRows<Row extends RaterRow>(file: RaterFile<Row>, rows: Row[]): string {
  const { titles, records } = tabulateRows(file, rows);
  return writeCsv(titles, records);
}
