// The records of a CSV, TSV, JSONL or JSON file that a user brings, all in one form.
import { greatest } from "d3-array";
import { type CsvHeader, checkUnique, columnName, countColumns, listHeaders, readCsvRows } from "../util/csv.ts";
import { asObject, isObject, type Json } from "../util/json.ts";
import { parseJson } from "../util/validate.ts";
import { CHAT_COLUMNS } from "./prompt-text.ts";

export interface TableRow {
  /** For messages, as in `line 3` or `record 3`. */
  place: string;
  /**
   * The cells by column name, in lower case. A CSV's are all text. A record that is only a text has it as `text`, and one
   * that stands under a key has that as its `id`, unless it has its own. This throws for a line that is not valid JSON.
   */
  read(): Json;
}

const JSON_START = /^\s*(\{\s*("|\}|$)|\[\s*([[\]{]|$|"([^"\\]|\\.){0,20000}"\s*(,|\]\s*$)))/;

/** The first `most` lines that are not blank. */
export function listLines(content: string, most: number): { place: string; text: string }[] {
  const lines = [];
  let number = 0;
  for (const [, line] of content.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    number++;
    if (line.trim() && lines.push({ place: `line ${number}`, text: line.trim() }) >= most) break;
  }
  return lines;
}

function toCells(value: unknown): Json {
  if (typeof value === "string" || (Array.isArray(value) && value.every(isObject))) return { text: value };
  if (!isObject(value)) throw new Error("a record must be an object or a text");
  return Object.fromEntries(Object.entries(value).map(([key, cell]) => [columnName(key), cell]));
}

/** A list of turns or of messages is one record's chat, and any other list is a column of several records. */
const isColumn = (entry: [string, unknown]): entry is [string, unknown[]] =>
  Array.isArray(entry[1]) && !entry[1].some(isObject) && !CHAT_COLUMNS.includes(columnName(entry[0]));

/** A list, an object that wraps one list, an object of columns or of records by their ids, or a single record. */
function readDocument(json: unknown, place: string, known: string[], most: number): TableRow[] {
  const entries = Object.entries(asObject(json));
  const lists = Array.isArray(json) ? [json] : entries.map(([, value]) => value).filter(Array.isArray);
  const isKeyed = isObject(json) && entries.every(([, value]) => isObject(value));
  const isRecord = entries.some(([key]) => known.includes(columnName(key)));
  const listRows = (items: unknown[]) =>
    items.slice(0, most).map((item, i) => ({ place: `record ${i + 1}`, read: () => toCells(item) }));
  if (isRecord && entries.every(isColumn)) {
    const longest = greatest(lists, ({ length }) => length) ?? [];
    return listRows(longest.map((_, i) => Object.fromEntries(entries.map(([key, cells]) => [key, cells[i]]))));
  }
  if (isRecord || (!isKeyed && lists.length !== 1)) return [{ place, read: () => toCells(json) }];
  if (!isKeyed) return listRows(lists[0]);
  return entries.slice(0, most).map(([id, value]) => ({
    place: `record ${JSON.stringify(id)}`,
    read: () => ({ id, ...toCells(value) }),
  }));
}

function readJsonTable(content: string, known: string[], most: number): TableRow[] {
  const [first, second] = listLines(content, 2);
  if (!first) return [];
  const isJsonl = second && /["}\]]$/.test(first.text) && !/^[,\]]/.test(second.text);
  if (!isJsonl) return readDocument(parseJson(content), first.place, known, most);
  return listLines(content, most).map(({ place, text }) => ({ place, read: () => toCells(parseJson(text)) }));
}

const countTitles = ({ names }: CsvHeader) => names.filter((name) => !/^column_\d+$/.test(name)).length;

/**
 * Whether a line that has `known` names is a header. A single one may be a word of a sentence or a cell of the data, so
 * there the lines above must be narrower, as titles are. In a file that is not named as a CSV, it must be the first.
 */
function isLikelyHeader(header: CsvHeader, above: CsvHeader[], content: string, known: string[], isCsv: boolean) {
  const { start, end, delimiter, titles } = header;
  const areNames = titles.every((title) => /^\w+([ -]\w+)?$/.test(title));
  const isSentence = !areNames && !header.names.includes("id") && content.slice(start, end).includes(`${delimiter} `);
  if (countColumns(header, known) !== 1) return countColumns(header, known) > 1 && !isSentence;
  if (!isCsv) return above.length === 0 && areNames;
  if (titles.length === 1) return above.every((other) => other.line === above[0].line);
  return above.every((other) => other.delimiter !== delimiter || countTitles(other) < countTitles(header));
}

/** The first likely header, unless a wider one follows that has more `known` names. A row of its data is never wider. */
function chooseHeader(content: string, known: string[], isCsv: boolean): CsvHeader | undefined {
  const headers = listHeaders(content);
  const listAbove = ({ line }: CsvHeader) => headers.filter((other) => other.line < line);
  const likely = headers.filter((header) => isLikelyHeader(header, listAbove(header), content, known, isCsv));
  const outdoes = (later: CsvHeader, earlier: CsvHeader) =>
    countTitles(later) > countTitles(earlier) && countColumns(later, known) > countColumns(earlier, known);
  if (likely.length > 0) return likely.reduce((chosen, later) => (outdoes(later, chosen) ? later : chosen));
  const firstLine = headers.filter(({ line }) => line === headers[0].line);
  return isCsv ? greatest(firstLine, countTitles) : undefined;
}

/**
 * The first `most` records of a file, or undefined if it is plain text. `known` names the columns that the caller may
 * use, by which a header is told from a title. A CSV that has none of them is read with its first line as the header.
 */
export function readTable(
  name: string,
  content: string,
  known: string[],
  most = Number.POSITIVE_INFINITY,
): TableRow[] | undefined {
  if (/\.(nd)?jsonl?$/i.test(name) || JSON_START.test(content)) return readJsonTable(content, known, most);
  const header = chooseHeader(content, known, /\.[ct]sv$/i.test(name));
  if (!header) return undefined;
  checkUnique(content, header, known);
  return readCsvRows(content, header, most).map(({ line, cells }) => ({ place: `line ${line}`, read: () => cells }));
}
