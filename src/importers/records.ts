// The JSON objects in a file, one at a time, however they were saved: a line each, indented, in an array, or as events.
import { createParser } from "eventsource-parser";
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

/** Where objects may span lines, one that is broken hides where the next begins. */
class BrokenList extends Error {
  constructor(
    readonly line: number,
    cause: string,
  ) {
    super(`not valid JSON, ${cause}, so nothing can be read from here on`);
  }
}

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
        if (!/[\s,[\]]/.test(sign) || arrays < 0) throw new BrokenList(line, "or not a list of objects");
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
  if (depth > 0 || arrays > 0) throw new BrokenList(depth > 0 ? number : line, "or cut short");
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

/** OpenAI's last event, which is no JSON. It stands among the records as this text. */
export const END_OF_STREAM = "[DONE]";

export const isEventStream = (start: string) => !/^\s*[[{"]/.test(start) && /^data: ?[[{]/m.test(start);

/** Takes a stream of events bit by bit, and gives the data of those that each bit completes. */
function createEventSplitter(): (text: string) => string[] {
  const events: string[] = [];
  // Where a log has dropped the blank lines, the events run together.
  const parser = createParser({ onEvent: ({ data }) => events.push(...data.split(/^(\[DONE\])[ \t]*$/m)) });
  return (text) => {
    parser.feed(text);
    return events.splice(0).filter((data) => data.trim());
  };
}

async function* splitEvents(chunks: Chunks) {
  const feed = createEventSplitter();
  let line = 1;
  for await (const piece of decodeChunks(chunks)) {
    for (const part of piece.split(/(?<=\n)/)) {
      for (const text of feed(part)) yield { number: line - 1, text };
      if (part.endsWith("\n")) line++;
    }
  }
  for (const text of feed("\n\n")) yield { number: line, text };
}

/** The records in a string that holds JSON or a stream of events. Any other string has none. */
export function parseEmbedded(text: string): unknown[] {
  const texts = isEventStream(text) ? createEventSplitter()(`${text}\n\n`) : /^\s*[[{]/.test(text) ? [text] : [];
  try {
    return texts.map((own) => (own === END_OF_STREAM ? own : parseRecord(own)));
  } catch {
    return [];
  }
}

/** A record with its line, or the error of one that is not valid JSON. */
export interface SavedRecord {
  line: number;
  record?: unknown;
  error?: unknown;
}

/** `start` is the beginning of the text, which shows how it is laid out. */
export async function* readRecords(chunks: Chunks, start: string): AsyncGenerator<SavedRecord> {
  // Splitting at line ends is faster, and keeps one broken line from swallowing the next.
  const isJsonl = /^\s*(\{[ \t]*)?"/.test(start) && !/^\s*\{.*,[ \t]*\r?\n/.test(start.slice(0, 1000));
  const split = isJsonl ? readLines : /^\s*([[{]|$)/.test(start) ? splitObjects : splitEvents;
  try {
    for await (const { number: line, text } of split(chunks)) {
      try {
        for (const record of text === END_OF_STREAM ? [text] : await parseRecords(text)) yield { line, record };
      } catch (error) {
        yield { line, error };
      }
    }
  } catch (error) {
    if (!(error instanceof BrokenList)) throw error;
    yield { line: error.line, error };
  }
}
