// The JSON objects in a file, one at a time, however they were saved: a line each, indented, or in an array.
import { addErrorContext, withErrorContext } from "../util/errors.ts";
import { type Chunks, checkRecordSize, decodeChunks, readLines } from "../util/lines.ts";
import { utf8 } from "../util/strings.ts";
import { parseJson } from "../util/validate.ts";

/** Python's json module writes these, which JSON lacks. Strings are matched too, so as to be passed over. */
const NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|-Infinity|Infinity|NaN/g;

/** A record as a value, with −∞ as null. */
export function parseRecord(text: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    const mended = text.replace(NON_FINITE, (match, index) => {
      if (match[0] === '"') return match;
      if (match[0] === "-") return "null";
      throw new Error(`column ${index + 1}: a value is ${match}, not a finite number`);
    });
    if (mended === text) throw error;
    return parseJson(mended);
  }
}

const [NEWLINE, QUOTE, BACKSLASH, OPEN, CLOSE] = [...'\n"\\{}'].map((sign) => sign.charCodeAt(0));

/** Objects that may span lines or share one, each with the number of the line that it starts on. */
async function* splitObjects(chunks: Chunks) {
  let [line, number, depth, arrays] = [1, 1, 0, 0];
  let [inString, escaped] = [false, false];
  let text = "";
  for await (const piece of decodeChunks(chunks)) {
    let start = 0;
    for (let i = 0; i < piece.length; i++) {
      const code = piece.charCodeAt(i);
      if (code === NEWLINE) line++;
      if (inString) {
        inString = escaped || code !== QUOTE;
        escaped = !escaped && code === BACKSLASH;
      } else if (code === OPEN) {
        if (depth++ === 0) [start, number] = [i, line];
      } else if (depth === 0) {
        const sign = piece[i];
        arrays += Number(sign === "[") - Number(sign === "]");
        if (!/[\s,[\]]/.test(sign) || arrays < 0)
          throw addErrorContext(`line ${line}`, "not valid JSON, or not a list of objects");
      } else if (code === QUOTE) {
        inString = true;
      } else if (code === CLOSE && --depth === 0) {
        yield { number, text: text + piece.slice(start, i + 1) };
        text = "";
      }
    }
    if (depth > 0) text += piece.slice(start);
    checkRecordSize(text, number);
  }
  if (depth > 0 || arrays > 0)
    throw addErrorContext(`line ${depth > 0 ? number : line}`, "not valid JSON, or cut short");
}

/** Replies that curl has appended to one file share a line. */
async function parseRecords(text: string): Promise<unknown[]> {
  try {
    return [parseRecord(text)].flat();
  } catch (error) {
    if (!/\}\s*\{"/.test(text)) throw error;
    const records = [];
    try {
      for await (const object of splitObjects([utf8(text)])) records.push(parseRecord(object.text));
    } catch {
      throw error;
    }
    return records;
  }
}

/** Calls `use` on each record. `start` is the beginning of the text, which shows how it is laid out. */
export async function eachRecord(
  chunks: Chunks,
  start: string,
  use: (record: unknown, line: number) => Promise<void> | void,
): Promise<void> {
  // Splitting at line ends is faster, and keeps one broken line from swallowing the next.
  const isJsonl = /^\s*\{[ \t]*"/.test(start) && !/^\s*\{.*,[ \t]*\r?\n/.test(start.slice(0, 1000));
  for await (const { number, text } of isJsonl ? readLines(chunks) : splitObjects(chunks)) {
    await withErrorContext(`line ${number}`, async () => {
      for (const record of await parseRecords(text)) await use(record, number);
    });
  }
}
