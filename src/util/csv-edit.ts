// Changes a CSV that a person keeps. Its title, columns, delimiter, decimal mark and line breaks stay as they are.
import {
  type CsvHeader,
  type CsvRow,
  columnName,
  joinCsvCells,
  type Place,
  splitCsvLine,
  writeCsvLine,
} from "./csv.ts";

interface Table {
  header: CsvHeader;
  lines: CsvRow[];
}

/** Gives a function that spells a number with a decimal comma, if the file has one in any of these columns. */
function spellNumbers({ lines }: Table, columns: string[]): (value: unknown) => unknown {
  const hasCommas = lines.some(({ cells }) => columns.some((column) => /^-?\d+,\d+$/.test(cells[column] ?? "")));
  return (value) => (hasCommas && typeof value === "number" ? String(value).replace(".", ",") : value);
}

/** Puts what `rewrite` gives in the place of each of these lines, which are in the file's order. */
function rewriteLines<Line extends Place>(text: string, lines: Line[], rewrite: (own: string, line: Line) => string) {
  const pieces = lines.map(
    (line, i) => text.slice(lines[i - 1]?.end ?? 0, line.start) + rewrite(text.slice(line.start, line.end), line),
  );
  return pieces.join("") + text.slice(lines.at(-1)?.end ?? 0);
}

/** The rows gain empty cells, since DuckDB takes a file with short rows for a single column. */
function addColumns(text: string, { header, lines }: Table, titles: string[]): string {
  const { delimiter, names } = header;
  return rewriteLines(text, [header, ...lines], (own, line) => {
    if (line === header) return own + delimiter + writeCsvLine(titles, delimiter);
    return own + delimiter.repeat(Math.max(0, names.length + titles.length - splitCsvLine(own, delimiter).length));
  });
}

/** Adds records, and any of their columns that the file lacks. They also fill each other column that they have a key for. */
export function appendCsvRows(
  text: string,
  table: Table,
  titles: string[],
  records: Record<string, unknown>[],
): string {
  const { header } = table;
  const { delimiter } = header;
  const lacking = new Map(titles.map((title) => [columnName(title), title]));
  for (const name of header.names) lacking.delete(name);
  const names = [...header.names, ...lacking.keys()];
  const widened = lacking.size > 0 ? addColumns(text, table, [...lacking.values()]) : text;

  const rows = records.map((record) => new Map(Object.entries(record).map(([key, cell]) => [columnName(key), cell])));
  const spell = spellNumbers(
    table,
    names.filter((name) => typeof rows[0].get(name) === "number"),
  );
  const added = rows.map((row) => names.map((name) => spell(row.get(name))));
  const newline = /\r\n?|\n/.exec(text.slice(header.end))?.[0] ?? "\n";
  const ending = /[\r\n]$/.test(widened) ? "" : newline;
  return widened + ending + added.map((cells) => writeCsvLine(cells, delimiter) + newline).join("");
}

/** Sets one column of numbers in some rows. `values` are by line number. */
export function setCsvCells(text: string, table: Table, column: string, values: Map<unknown, unknown>): string {
  const { delimiter, names } = table.header;
  const spell = spellNumbers(table, [column]);
  const changed = table.lines.filter(({ line }) => values.has(line));
  return rewriteLines(text, changed, (own, { line }) => {
    const cells = splitCsvLine(own, delimiter);
    cells[names.indexOf(column)] = String(spell(values.get(line)));
    return joinCsvCells(cells, delimiter);
  });
}
