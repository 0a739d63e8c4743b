// Changes a CSV that a person keeps. Its title, columns, delimiter, decimal mark and line breaks stay as they are.
import { type CsvHeader, type CsvRow, columnName, joinCsvCells, splitCsvLine, writeCsvLine } from "./csv.ts";

interface Table {
  header: CsvHeader;
  lines: CsvRow[];
}

/** Gives a function that spells a number with a decimal comma, if the file has one in any of these columns. */
function spellNumbers({ lines }: Table, columns: string[]): (value: unknown) => unknown {
  const hasCommas = lines.some(({ cells }) => columns.some((column) => /^-?\d+,\d+$/.test(cells[column] ?? "")));
  return (value) => (hasCommas && typeof value === "number" ? String(value).replace(".", ",") : value);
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
  const more = lacking.size > 0 ? delimiter + writeCsvLine([...lacking.values()], delimiter) : "";
  const widened = text.slice(0, header.end) + more + text.slice(header.end);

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
  const pieces = changed.map(({ line, start, end }, i) => {
    const cells = splitCsvLine(text.slice(start, end), delimiter);
    cells[names.indexOf(column)] = String(spell(values.get(line)));
    return text.slice(changed[i - 1]?.end ?? 0, start) + joinCsvCells(cells, delimiter);
  });
  return pieces.join("") + text.slice(changed.at(-1)?.end ?? 0);
}
