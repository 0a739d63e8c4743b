import Papa from "papaparse";

export interface CsvRow {
  line: number;
  /** By column name, in lower case. */
  cells: Record<string, string | undefined>;
}

const DELIMITERS = [",", ";", "\t", "|"];

const columnName = (cell: string) =>
  cell
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");

/** The first line that names all the `required` columns. It also shows the delimiter, whatever title stands above it. */
function findHeader(lines: string[], required: string[]) {
  for (const [index, line] of lines.entries()) {
    for (const delimiter of DELIMITERS) {
      const names = Papa.parse<string[]>(line, { delimiter }).data[0]?.map(columnName) ?? [];
      if (required.every((name) => names.includes(name))) return { index, delimiter, names };
    }
  }
  throw new Error(`no header row has the columns ${required.join(", ")}`);
}

/** The rows under the header that are not blank. */
export function readCsv(text: string, required: string[]): CsvRow[] {
  const lines = text.split(/\r\n?|\n/);
  const { index, delimiter, names } = findHeader(lines.slice(0, 100), required);
  const twice = required.find((name) => names.indexOf(name) !== names.lastIndexOf(name));
  if (twice) throw new Error(`line ${index + 1}: the column ${twice} stands twice`);

  const { data, errors } = Papa.parse<string[]>(lines.slice(index + 1).join("\n"), { delimiter, newline: "\n" });
  let next = index + 2;
  return data.flatMap((cells, row) => {
    const line = next;
    next += cells.join("").split("\n").length;
    if (row === errors[0]?.row) throw new Error(`line ${line}: ${errors[0].message}`);
    if (cells.some((cell, i) => i >= names.length && cell.trim())) {
      throw new Error(
        `line ${line}: more cells than the header has; put text that holds "${delimiter}" in double quotes`,
      );
    }
    const blank = cells.every((cell) => !cell.trim());
    return blank ? [] : [{ line, cells: Object.fromEntries(names.map((name, i) => [name, cells[i]?.trim()])) }];
  });
}

/** A spreadsheet would run text that starts like a formula, so such a cell is written after an apostrophe. */
const FORMULA = /^'*[=+\-@\t\r]/;

export function unescapeFormula(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}

const WRITING = { newline: "\n", escapeFormulae: FORMULA };

/** Lines with no header, for a file that is written in parts. */
export const writeCsvRows = (rows: unknown[][]) => `${Papa.unparse(rows, WRITING)}\n`;

export function writeCsv(fields: string[], data: object[]): string {
  return `${Papa.unparse({ fields, data }, WRITING).trimEnd()}\n`;
}
