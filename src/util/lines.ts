import { addErrorContext } from "./errors.ts";

/** Under the longest string that JavaScript can hold. A whole-vocabulary trace of 300 steps takes about 300 MB. */
const MAX_LINE_CHARACTERS = 500_000_000;

const NOT_UTF8 = "the file is not UTF-8 text; save it as UTF-8";

/** For prompts and rankings, which are read whole. */
export const MAX_TEXT_MB = 100;

export function checkFileSize(bytes: number, mostMegabytes: number): void {
  if (bytes > mostMegabytes * 1e6) throw new Error(`the file is larger than the limit of ${mostMegabytes} MB`);
}

export function decodeText(bytes: Uint8Array, decoder = new TextDecoder("utf-8", { fatal: true }), stream = false) {
  try {
    return decoder.decode(bytes, { stream });
  } catch {
    throw new Error(NOT_UTF8);
  }
}

export function checkRecordSize(text: string, line: number): void {
  if (text.length > MAX_LINE_CHARACTERS) throw addErrorContext(`line ${line}`, "longer than the limit of 500 MB");
}

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export async function* decodeChunks(chunks: Chunks) {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  for await (const chunk of chunks) yield decodeText(chunk, decoder, true);
}

/** The lines of a stream that are not blank, with their numbers. Only \n ends one: JSON may hold a bare U+2028. */
export async function* readLines(chunks: Chunks) {
  let number = 1;
  let text = "";
  for await (const piece of decodeChunks(chunks)) {
    const [rest, ...starts] = piece.split("\n");
    text += rest;
    checkRecordSize(text, number);
    for (const start of starts) {
      if (text.trim()) yield { number, text };
      number++;
      text = start;
    }
  }
  if (text.trim()) yield { number, text };
}

/** Safari cannot iterate over a stream. */
export async function* readChunks(stream: ReadableStream<Uint8Array>) {
  const reader = stream.getReader();
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}
