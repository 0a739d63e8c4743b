// What a study's two files of raters' judgements, its rankings and its ratings, have in common.
import type { TraceSummary } from "../metrics/summary.ts";
import { type CsvRow, unescapeFormula, writeCsv } from "../util/csv.ts";
import { withErrorContext } from "../util/errors.ts";
import { decodeText } from "../util/lines.ts";
import { utf8 } from "../util/strings.ts";
import type { Study } from "./reader.ts";
import type { StudyStore } from "./store.ts";

/** One rater's judgement of one trace. */
export interface RaterRow {
  /** In rankings, empty where the prompt has no trace at the row's temperature. */
  trace_id: string;
  panel: string;
  rater: string;
  /** The short hash of the text that was judged. */
  response: string;
  /** Columns of the user's own, which are kept when the file is written again. */
  others?: Record<string, string>;
}

export interface RaterFile<Row extends RaterRow> {
  /** Its name in a study's folder. */
  name: string;
  /** Reads a CSV, and checks every row against the study's traces and the `existing` rows. */
  read(csv: string, summaries: TraceSummary[], existing?: Row[]): Row[];
  /** In place of `read`, for the file in a study that an earlier release made. */
  readEarlier?(csv: string, summaries: TraceSummary[]): Row[];
  toCsv(rows: Row[]): string;
  /** Equal for two rows that answer the same question for the same rater. */
  key(row: Row): string;
  /** Throws if `row` answers that question in another way than the `earlier` row did. */
  checkSame(row: Row, earlier: Row): void;
}

/** A cell that must be filled. */
export function readCell(cells: CsvRow["cells"], column: string): string {
  if (!cells[column]) throw new Error(`the ${column} is empty; fill it in, or delete the row`);
  return unescapeFormula(cells[column]);
}

/** A name that rows are grouped by. An accent can be spelt in two ways, which must not make two raters of one. */
export const readName = (cells: CsvRow["cells"], column: string) => readCell(cells, column).normalize();

/** A number with a decimal point or a decimal comma. NaN for anything else. */
export function parseNumber(cell: string): number {
  const plain = cell.replace(",", ".").replace("−", "-");
  return /^[+-]?\d*\.?\d+(e[+-]?\d\d?)?$/i.test(plain) ? Number(plain) : Number.NaN;
}

/** The cells that every row has, besides those that name its trace. Any column that is not among the `known` ones is the user's own. */
export function readRaterRow(cells: CsvRow["cells"], known: string[]): Omit<RaterRow, "trace_id"> {
  const others = Object.keys(cells).filter((column) => cells[column] && !known.includes(column));
  return {
    panel: readName(cells, "panel"),
    rater: readName(cells, "rater"),
    response: cells.response ?? "",
    ...(others.length > 0 && { others: Object.fromEntries(others.map((column) => [column, readCell(cells, column)])) }),
  };
}

/** Whether a `response` cell holds this hash. A spreadsheet takes some hashes for numbers, and keeps three digits or more. */
export function holdsHash(cell: string, hash: string): boolean {
  return cell === hash || Math.abs(parseNumber(cell) / Number(hash) - 1) < 0.005;
}

/** A judgement is never changed, so this makes a check that refuses a row which differs from an existing one. */
export function changeCheck<Row extends RaterRow>(file: RaterFile<Row>, existing: Row[]): (row: Row) => Row {
  const known = new Map(existing.map((row) => [file.key(row), row]));
  return (row) => {
    file.checkSame(row, known.get(file.key(row)) ?? row);
    return row;
  };
}

/** Reads each line of a CSV, and refuses one that repeats another or changes an `existing` row. Errors name the line. */
export function readLines<Row extends RaterRow>(
  file: RaterFile<Row>,
  lines: CsvRow[],
  existing: Row[],
  readRow: (cells: CsvRow["cells"]) => Row,
): Row[] {
  const seen = new Map<string, number>();
  const checkUnchanged = changeCheck(file, existing);
  return lines.map(({ line, cells }) =>
    withErrorContext(`line ${line}`, () => {
      const row = readRow(cells);
      const key = file.key(row);
      if (seen.has(key)) throw new Error(`duplicate of line ${seen.get(key)}`);
      seen.set(key, line);
      return checkUnchanged(row);
    }),
  );
}

/** The `existing` rows, and then those of `rows` that are not among them. */
export function mergeRows<Row extends RaterRow>(file: RaterFile<Row>, existing: Row[], rows: Row[]): Row[] {
  const known = new Set(existing.map(file.key));
  return [...existing, ...rows.filter((row) => !known.has(file.key(row)))];
}

/** The rows as CSV: the given columns, and then the user's own. */
export function formatRows(columns: string[], rows: RaterRow[]): string {
  const fields = [...new Set([...columns, ...rows.flatMap((row) => Object.keys(row.others ?? {}))])];
  const cells = rows.map((row) => ({ ...row, ...row.others }));
  return writeCsv(fields, cells);
}

/** The rows that a study holds: none, if it has no such file. */
export async function loadRows<Row extends RaterRow>(
  file: RaterFile<Row>,
  { source, manifest }: Study,
  summaries: TraceSummary[],
): Promise<Row[]> {
  const bytes = await source.read(file.name);
  const read = (!manifest.analysis_order && file.readEarlier) || file.read;
  return bytes ? withErrorContext(`${source.name}/${file.name}`, () => read(decodeText(bytes), summaries)) : [];
}

export function writeRows<Row extends RaterRow>(file: RaterFile<Row>, store: StudyStore, rows: Row[]): Promise<void> {
  return store.write(file.name, utf8(file.toCsv(rows)));
}
