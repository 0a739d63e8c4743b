import { greatest } from "d3-array";
import Papa from "papaparse";
import { unusedName } from "./strings.ts";

/** A row's line, and where its text starts and ends, less the line break. */
export interface Place {
  line: number;
  start: number;
  end: number;
}

export interface CsvRow extends Place {
  /** By column name. */
  cells: Record<string, string | undefined>;
}

export interface CsvHeader extends Place {
  delimiter: string;
  /** The columns' names as they are written. One that repeats gains a number. */
  titles: string[];
  /** The same in lower case, with underscores between words. */
  names: string[];
}

const DELIMITERS = [",", ";", "\t", "|"];
/** For a file of one column, whose commas are text. */
const NO_DELIMITER = "\x1f";
/** How far down a header may stand. */
const HEADER_LINES = 100;
const HEADER_CHARACTERS = 100_000;
/** A row in any delimiter, and its line break. It goes on past one that lies in a quoted cell. */
const ROW = /((?:(?<![^,;\t|\r\n\uFEFF])(?:"[^"]*")+(?![^,;\t|\r\n])|[^\r\n])*)(?:\r\n?|\n|$)/g;

export const columnName = (title: string) =>
  title
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");

export const splitCsvLine = (text: string, delimiter: string) =>
  Papa.parse<string[]>(text, { delimiter, newline: "\n" }).data[0] ?? [];

function readHeader(text: string, delimiter: string, place: Place): CsvHeader {
  const titles: string[] = [];
  const names = new Set<string>();
  for (const [i, cell] of splitCsvLine(text, delimiter).entries()) {
    const wanted = unescapeFormula(cell.trim()) || `column_${i + 1}`;
    titles.push(unusedName(wanted, (title) => names.has(columnName(title))));
    names.add(columnName(titles[i]));
  }
  return { ...place, delimiter, titles, names: [...names] };
}

/** Each of the first rows, read as a header with each delimiter, since a title may stand above the real one. */
export function listHeaders(text: string): CsvHeader[] {
  const rows = [...text.slice(0, HEADER_CHARACTERS).matchAll(ROW)].slice(0, HEADER_LINES);
  let line = 0;
  return rows.flatMap(({ 1: own, index: start }) => {
    line += own.split(/\r\n?|\n/).length;
    const delimiters = own.trim() ? DELIMITERS.filter((delimiter) => own.includes(delimiter)) : [];
    if (own.trim() && delimiters.length === 0) delimiters.push(NO_DELIMITER);
    return delimiters.map((delimiter) => readHeader(own, delimiter, { line, start, end: start + own.length }));
  });
}

export const countColumns = ({ names }: CsvHeader, wanted: string[]) =>
  wanted.filter((name) => names.includes(name)).length;

/** Refuses a header that has one of these columns twice. */
export function checkUnique(text: string, { start, end, line, delimiter }: CsvHeader, columns: string[]): void {
  const names = splitCsvLine(text.slice(start, end), delimiter).map(columnName);
  const twice = columns.find((name) => names.indexOf(name) !== names.lastIndexOf(name));
  if (twice) throw new Error(`line ${line}: the column ${twice} stands twice`);
}

/** The first line that names all the `required` columns. */
export function findHeader(text: string, required: string[]): CsvHeader {
  const header = greatest(listHeaders(text), (one) => countColumns(one, required));
  if (!header || countColumns(header, required) < required.length)
    throw new Error(`no header row has the columns ${required.join(", ")}`);
  checkUnique(text, header, required);
  return header;
}

/** The rows under the header that are not blank, or the first `most` of them. */
export function readCsvRows(text: string, header: CsvHeader, most = Number.POSITIVE_INFINITY): CsvRow[] {
  const { names, delimiter } = header;
  // Every line then ends in \n, and nothing has moved.
  const body = text.slice(header.end).replace(/\r(?!\n)/g, "\n");
  const rows: CsvRow[] = [];
  let { line } = header;
  let start = 0;
  Papa.parse<string[]>(body, {
    delimiter,
    newline: "\n",
    fastMode: false,
    step({ data, errors, meta }, parser) {
      if (errors[0]) throw new Error(`line ${line}: ${errors[0].message}`);
      if (data.some((cell, i) => i >= names.length && cell.trim())) {
        throw new Error(
          `line ${line}: more cells than the header has; put text that holds "${delimiter}" in double quotes`,
        );
      }
      const own = body.slice(start, meta.cursor).replace(/\r?\n$/, "");
      if (data.some((cell) => cell.trim())) {
        const cells = Object.fromEntries(names.map((name, i) => [name, data[i]?.trim().replaceAll("\r\n", "\n")]));
        rows.push({ line, start: header.end + start, end: header.end + start + own.length, cells });
      }
      line += own.split("\n").length;
      start = meta.cursor;
      if (rows.length >= most) parser.abort();
    },
  });
  return rows;
}

/** A spreadsheet would run text that starts like a formula, so such a cell is written after an apostrophe. */
const FORMULA = /^'*[=+\-@\t\r]/;

export function unescapeFormula(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}

const WRITING = { newline: "\n", escapeFormulae: FORMULA };

/** A line of cells that are as a file had them. */
export const joinCsvCells = (cells: string[], delimiter: string) => Papa.unparse([cells], { delimiter });

/** A negative number with a decimal comma is no formula. */
export const writeCsvLine = (cells: unknown[], delimiter: string) =>
  Papa.unparse([cells], { delimiter, escapeFormulae: new RegExp(`^(?!-\\d+(,\\d+)?$)${FORMULA.source}`) });

/** Lines with no header, for a file that is written in parts. */
export const writeCsvRows = (rows: unknown[][]) => `${Papa.unparse(rows, WRITING)}\n`;

export function writeCsv(fields: string[], data: object[]): string {
  return `${Papa.unparse({ fields, data }, WRITING).trimEnd()}\n`;
}
