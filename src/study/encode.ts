// Values as the Parquet files of a study. docs/study-format.md describes every column.

import type { Entropies } from "../metrics/entropies.ts";
import type { TraceSummary } from "../metrics/summary.ts";
import type { Provenance } from "../trace/provenance.ts";
import { samplingByPosition } from "../trace/sampler.ts";
import { spellText, type Vocabulary } from "../trace/text.ts";
import type { Step, Trace } from "../trace/trace.ts";
import { DESCRIPTIONS, SUMMARY_FACTS, type TraceHeader } from "./decode.ts";
import { type Column, writeParquet } from "./parquet-write.ts";
import type { Gzip } from "./store.ts";
import { pack, packGaps } from "./varints.ts";

/** Lets a reader fetch the names of a range of ids alone. */
const TOKENS_PER_ROW_GROUP = 8192;

function encodeExtra({ headMass, sampler, kept, picked, names }: Step): string | undefined {
  const json = JSON.stringify({ headMass, sampler, kept, picked, names });
  return json === "{}" ? undefined : json;
}

const BYTES = { type: "BYTE_ARRAY", encoding: "DELTA_LENGTH_BYTE_ARRAY" } as const;

const STEP_COLUMNS: Column<{ trace: Trace; temperature: number; position: number; step: Step }>[] = [
  { name: "prompt_id", type: "STRING", value: ({ trace }) => trace.promptId },
  { name: "trace_id", type: "STRING", value: ({ trace }) => trace.id },
  { name: "temperature", type: "DOUBLE", value: ({ temperature }) => temperature },
  { name: "position", type: "INT32", encoding: "DELTA_BINARY_PACKED", value: ({ position }) => position },
  { name: "id", type: "INT32", encoding: "PLAIN", value: ({ step }) => step.id },
  { name: "token", ...BYTES, value: ({ step }) => step.bytes },
  { name: "depth", type: "INT32", encoding: "PLAIN", value: ({ step }) => step.depth },
  { name: "rank", type: "INT32", encoding: "PLAIN", value: ({ step }) => step.rank },
  { name: "head", ...BYTES, value: ({ step }) => packGaps(step.head) },
  { name: "ids", ...BYTES, value: ({ step }) => pack(step.ids, 1) },
  { name: "tail", ...BYTES, value: ({ step: { head, tail } }) => tail && packGaps(tail.depths, head[head.length - 1]) },
  { name: "tail_counts", type: "BYTE_ARRAY", value: ({ step: { tail } }) => tail && pack(tail.counts) },
  { name: "extra", type: "STRING", value: ({ step }) => encodeExtra(step) },
];

/** One prompt's traces. `indexOf` gives a provenance's place in the manifest. */
export function encodeTraces(gzip: Gzip, traces: Trace[], indexOf: (provenance: Provenance) => number): Uint8Array {
  const headers = traces.map((trace): TraceHeader => {
    const { id, promptId, temperature, sample, k, origin, parent, end, missing, context } = trace;
    const text = trace.text === spellText(trace) ? undefined : trace.text;
    const provenance = indexOf(trace.provenance);
    return { id, promptId, temperature, sample, k, origin, parent, end, missing, context, text, provenance };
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
    { name: "id", type: "INT32", encoding: "DELTA_BINARY_PACKED", value: ([id]) => id },
    { name: "name", type: "STRING", encoding: "DELTA_LENGTH_BYTE_ARRAY", value: ([, name]) => name },
  ];
  const rows = [...vocabulary].sort(([a], [b]) => a - b);
  return writeParquet(gzip, rows, columns, undefined, TOKENS_PER_ROW_GROUP);
}

export function encodeEntropies(gzip: Gzip, entropies: Entropies): Uint8Array {
  const columns: Column<[string, Uint8Array]>[] = [
    { name: "trace_id", type: "STRING", value: ([id]) => id },
    { name: "entropies", ...BYTES, value: ([, steps]) => steps },
  ];
  return writeParquet(gzip, [...entropies], columns);
}

/** By trace id. */
export type Descriptions = Map<string, { family?: string; text: string }>;

export function encodeSummaries(gzip: Gzip, summaries: TraceSummary[], descriptions?: Descriptions): Uint8Array {
  const facts = SUMMARY_FACTS.map(
    ([name, type]): Column<TraceSummary> => ({
      name,
      type,
      value: (row) => (name === "condition" ? row.condition?.id : row[name]),
    }),
  );
  for (const name of descriptions ? DESCRIPTIONS : []) {
    facts.push({ name, type: "STRING", value: (row) => descriptions?.get(row.trace_id)?.[name] });
  }
  const features = [...(summaries[0]?.columns ?? [])].map(
    ([name, i]): Column<TraceSummary> => ({
      name,
      type: "DOUBLE",
      value: ({ values }) => (Number.isNaN(values[i]) ? null : values[i]),
    }),
  );
  return writeParquet(gzip, summaries, [...facts, ...features]);
}
