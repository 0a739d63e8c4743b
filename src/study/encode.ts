// Values as the Parquet files of a study. docs/study-format.md describes every column.

import type { TraceSummary } from "../metrics/summary.ts";
import { samplingByPosition } from "../trace/sampler.ts";
import { spellText, type Vocabulary } from "../trace/text.ts";
import type { Provenance, Step, Trace } from "../trace/trace.ts";
import type { TraceHeader } from "./decode.ts";
import { type Column, type Gzip, writeParquet } from "./parquet-write.ts";
import { pack, packGaps } from "./varints.ts";

/** Lets a reader fetch the names of a range of ids alone. */
const TOKENS_PER_ROW_GROUP = 8192;

function encodeExtra({ headMass, sampler, kept, picked, names }: Step): string | undefined {
  const json = JSON.stringify({ headMass, sampler, kept, picked, names });
  return json === "{}" ? undefined : json;
}

const STEP_COLUMNS: Column<{ trace: Trace; temperature: number; position: number; step: Step }>[] = [
  { name: "prompt_id", type: "STRING", of: ({ trace }) => trace.promptId },
  { name: "trace_id", type: "STRING", of: ({ trace }) => trace.id },
  { name: "temperature", type: "DOUBLE", of: ({ temperature }) => temperature },
  { name: "position", type: "INT32", encoding: "DELTA_BINARY_PACKED", of: ({ position }) => position },
  { name: "id", type: "INT32", encoding: "PLAIN", of: ({ step }) => step.id },
  { name: "token", type: "BYTE_ARRAY", encoding: "DELTA_LENGTH_BYTE_ARRAY", of: ({ step }) => step.bytes },
  { name: "depth", type: "INT32", encoding: "PLAIN", of: ({ step }) => step.depth },
  { name: "rank", type: "INT32", encoding: "PLAIN", of: ({ step }) => step.rank },
  { name: "head", type: "BYTE_ARRAY", encoding: "DELTA_LENGTH_BYTE_ARRAY", of: ({ step }) => packGaps(step.head) },
  {
    name: "ids",
    type: "BYTE_ARRAY",
    encoding: "DELTA_LENGTH_BYTE_ARRAY",
    of: ({ step }) => pack(step.ids, 1),
  },
  {
    name: "tail",
    type: "BYTE_ARRAY",
    encoding: "DELTA_LENGTH_BYTE_ARRAY",
    of: ({ step: { head, tail } }) => tail && packGaps(tail.depths, head[head.length - 1]),
  },
  { name: "tail_counts", type: "BYTE_ARRAY", of: ({ step: { tail } }) => tail && pack(tail.counts) },
  { name: "extra", type: "STRING", of: ({ step }) => encodeExtra(step) },
];

/** One prompt's traces. `indexOf` gives a provenance's place in the manifest. */
export function encodeTraces(gzip: Gzip, traces: Trace[], indexOf: (provenance: Provenance) => number): Uint8Array {
  const headers = traces.map((trace): TraceHeader => {
    const { id, promptId, temperature, k, origin, parent, end, missing } = trace;
    const text = trace.text === spellText(trace) ? undefined : trace.text;
    return { id, promptId, temperature, k, origin, parent, end, missing, text, provenance: indexOf(trace.provenance) };
  });
  const rows = traces.flatMap((trace) =>
    samplingByPosition(trace).map(({ temperature }, position) => ({
      trace,
      temperature,
      position,
      step: trace.steps[position],
    })),
  );
  return writeParquet(gzip, rows, STEP_COLUMNS, headers);
}

export function encodeVocabulary(gzip: Gzip, vocabulary: Vocabulary): Uint8Array {
  const columns: Column<[number, string]>[] = [
    { name: "id", type: "INT32", encoding: "DELTA_BINARY_PACKED", of: ([id]) => id },
    { name: "name", type: "STRING", encoding: "DELTA_LENGTH_BYTE_ARRAY", of: ([, name]) => name },
  ];
  const rows = [...vocabulary].sort(([a], [b]) => a - b);
  return writeParquet(gzip, rows, columns, undefined, TOKENS_PER_ROW_GROUP);
}

const SUMMARY_TYPES = {
  prompt_id: "STRING",
  trace_id: "STRING",
  temperature: "DOUBLE",
  primary: "BOOLEAN",
  k: "INT32",
  positions: "INT32",
  appends: "INT32",
  response: "STRING",
} as const;

export function encodeSummaries(gzip: Gzip, summaries: TraceSummary[]): Uint8Array {
  const facts = (Object.keys(SUMMARY_TYPES) as (keyof typeof SUMMARY_TYPES)[]).map(
    (name): Column<TraceSummary> => ({ name, type: SUMMARY_TYPES[name], of: (summary) => summary[name] }),
  );
  const features = [...(summaries[0]?.columns ?? [])].map(
    ([name, i]): Column<TraceSummary> => ({
      name,
      type: "DOUBLE",
      of: ({ values }) => (Number.isNaN(values[i]) ? null : values[i]),
    }),
  );
  return writeParquet(gzip, summaries, [...facts, ...features]);
}
