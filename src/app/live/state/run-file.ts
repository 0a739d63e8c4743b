// A run as trace JSONL.
import { parseRecord } from "../../../importers/records.ts";
import { readTraceJson } from "../../../importers/trace-jsonl/read.ts";
import { traceLine } from "../../../importers/trace-jsonl/write.ts";
import type { Vocabulary } from "../../../trace/text.ts";
import type { Prompt, Trace } from "../../../trace/trace.ts";
import { quote, withErrorContext } from "../../../util/errors.ts";
import { readChunks, readLines } from "../../../util/lines.ts";
import { MOST_TRACES, type Run } from "./run.ts";

/** Far above twelve traces of 300 tokens. */
const MOST_FILE_BYTES = 100e6;

const lines = new WeakMap<Trace, string>();

/** `breathe` lets the page draw between two traces. */
export async function writeRunFile(
  { prompt, traces, vocabulary }: Run,
  breathe?: () => Promise<void>,
): Promise<string> {
  for (const trace of traces.filter((trace) => !lines.has(trace))) {
    await breathe?.();
    lines.set(trace, traceLine(prompt, trace, vocabulary));
  }
  return traces.map((trace) => lines.get(trace)).join("");
}

/** Reads the trace JSONL of one prompt. */
export async function readRunFile(file: Blob, key: string, breathe?: () => Promise<void>): Promise<Run> {
  const tooMuch = "; a larger file opens as a study, from the Study menu in Explore";
  if (file.size > MOST_FILE_BYTES) throw new Error(`a run may take up to 100 MB${tooMuch}`);
  const vocabulary: Vocabulary = new Map();
  const traces: Trace[] = [];
  let prompt: Prompt | undefined;
  for await (const { number, text } of readLines(readChunks(file.stream()))) {
    withErrorContext(`line ${number}`, () => {
      const line = readTraceJson(parseRecord(text), { vocabulary });
      if (prompt && line.prompt.id !== prompt.id)
        throw new Error(`a run has one prompt, and this is a second${tooMuch}`);
      if (traces.some(({ id }) => id === line.trace.id)) throw new Error(`duplicate trace ${quote(line.trace.id)}`);
      if (traces.push(line.trace) > MOST_TRACES) throw new Error(`a run has up to ${MOST_TRACES} traces${tooMuch}`);
      prompt = prompt?.text ? prompt : line.prompt;
    });
    await breathe?.();
  }
  if (!prompt) throw new Error("the file holds no trace");
  return { key, prompt, traces, vocabulary };
}
