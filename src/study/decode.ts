// The Parquet files of a study, as values. `encode.ts` is the reverse, and stays out of the page's first download.
import * as z from "zod/mini";
import type { Entropies } from "../metrics/entropies.ts";
import { indexColumns, type TraceSummary } from "../metrics/summary.ts";
import type { Condition } from "../trace/condition.ts";
import type { Provenance } from "../trace/provenance.ts";
import { samplerSchema, temperatureSchema } from "../trace/sampler.ts";
import { spellText, type Vocabulary } from "../trace/text.ts";
import type { Step, Trace } from "../trace/trace.ts";
import { validate } from "../util/validate.ts";
import type { PromptEntry } from "./manifest.ts";
import { readParquet } from "./parquet-read.ts";
import { Unpacker } from "./varints.ts";

const whole = z.int().check(z.gte(0));
const positive = z.number().check(z.positive());

/** A trace in its file's footer. `provenance` indexes the manifest's; `text` is there only if the tokens spell another. */
const headerSchema = z.object({
  id: z.string(),
  promptId: z.string(),
  temperature: temperatureSchema,
  sample: z.optional(whole),
  k: z.optional(whole),
  origin: z.enum(["sampled", "supplied"]),
  parent: z.optional(z.object({ id: z.string(), position: whole })),
  end: z.optional(z.string()),
  missing: z.optional(z.object({ values: z.optional(whole), positions: z.optional(whole) })),
  context: z.optional(z.string()),
  text: z.optional(z.string()),
  provenance: whole,
});
export type TraceHeader = z.infer<typeof headerSchema>;

const extraSchema = z.partial(
  z.object({
    headMass: positive,
    sampler: samplerSchema,
    kept: whole,
    picked: z.boolean(),
    names: z.record(z.string(), z.string()),
  }),
);

interface StepRow {
  trace_id: string;
  id: number;
  token: Uint8Array;
  depth: number | null;
  rank: number | null;
  head: Uint8Array;
  ids: Uint8Array;
  tail: Uint8Array | null;
  tail_counts: Uint8Array | null;
  extra: string | null;
}

/** What a reader can do without, and so need not wait for. */
export interface SkippedColumns {
  ids?: boolean;
  tail?: boolean;
}

const NO_IDS = new Int32Array(0);

/** Makes `decode` work only once for each value. */
function remember<Value, Decoded>(decode: (value: Value) => Decoded): (value: Value) => Decoded {
  const known = new Map<Value, Decoded>();
  return (value) => {
    const decoded = known.get(value) ?? decode(value);
    known.set(value, decoded);
    return decoded;
  };
}

export async function decodeTraces(
  bytes: Uint8Array,
  prompt: PromptEntry,
  provenance: Provenance[],
  without: SkippedColumns = {},
): Promise<Trace[]> {
  const unread = ["prompt_id", "temperature", "position"];
  if (without.ids) unread.push("ids");
  if (without.tail) unread.push("tail", "tail_counts");
  const { rows, columns, footer } = await readParquet<StepRow>(bytes, unread);
  const headers = validate(z.array(headerSchema), footer);
  const isOwn = (header: TraceHeader) => header.promptId === prompt.id && header.provenance < provenance.length;
  if (headers.length !== prompt.traces || !headers.every(isOwn)) throw new Error("it does not agree with the manifest");

  const unpack = new Unpacker();
  // Nearly all steps have the same buckets, which the file holds only once, and few have extras that no other has.
  const unpackCounts = remember((packed: Uint8Array) => unpack.values(packed));
  const parseExtra = remember((json: string) => validate(extraSchema, JSON.parse(json)));
  const stepsByTrace = new Map(headers.map(({ id }): [string, Step[]] => [id, []]));
  for (let row = 0; row < rows; row++) {
    const head = unpack.gaps(columns.head[row]);
    const ids = without.ids ? NO_IDS : unpack.values(columns.ids[row]);
    for (let i = 0; i < ids.length; i++) ids[i]--;
    const { id, token, depth, rank, tail, tail_counts } = columns;
    const depths = without.tail ? null : tail[row];
    const counts = depths && tail_counts[row];
    const extra = columns.extra[row];
    const step: Step = { id: id[row], bytes: token[row], depth: depth[row], rank: rank[row], head, ids };
    if (depths && counts)
      step.tail = { depths: unpack.gaps(depths, head[head.length - 1]), counts: unpackCounts(counts) };
    const steps = stepsByTrace.get(columns.trace_id[row]);
    if (!steps || head[0] !== 0 || step.tail?.depths.length !== step.tail?.counts.length) {
      throw new Error(`row ${row} is damaged`);
    }
    steps.push(extra ? Object.assign(step, parseExtra(extra)) : step);
  }
  return headers.map((header) => {
    const steps = stepsByTrace.get(header.id) ?? [];
    if (steps.length === 0) throw new Error("a trace has no positions");
    const text = header.text ?? spellText({ steps, end: header.end });
    return { ...header, provenance: provenance[header.provenance], text, steps };
  });
}

export async function decodeVocabulary(bytes: Uint8Array): Promise<Vocabulary> {
  const { rows, columns } = await readParquet<{ id: number; name: string }>(bytes);
  const vocabulary: Vocabulary = new Map();
  for (let row = 0; row < rows; row++) vocabulary.set(columns.id[row], columns.name[row]);
  return vocabulary;
}

export async function decodeEntropies(bytes: Uint8Array): Promise<Entropies> {
  const { columns } = await readParquet<{ trace_id: string; entropies: Uint8Array }>(bytes);
  return new Map(Array.from(columns.trace_id, (id, row) => [id, columns.entropies[row]]));
}

/** The columns of a summaries file that come before its features. */
export const SUMMARY_FACTS = [
  ["prompt_id", "STRING"],
  ["trace_id", "STRING"],
  ["condition", "STRING"],
  ["sample", "INT32"],
  ["left_out", "STRING"],
  ["temperature", "DOUBLE"],
  ["primary", "BOOLEAN"],
  ["k", "INT32"],
  ["positions", "INT32"],
  ["appends", "INT32"],
  ["response", "STRING"],
] as const;

/** The further columns of a features file, which only outside readers need. */
export const DESCRIPTIONS = ["family", "text"] as const;

/** `conditions` are the manifest's. */
export async function decodeSummaries(bytes: Uint8Array, conditions: Condition[]): Promise<TraceSummary[]> {
  const file = await readParquet<Record<string, number | null>>(bytes, [...DESCRIPTIONS]);
  const byId = new Map<unknown, Condition | null>([[null, null], ...conditions.map((one) => [one.id, one] as const)]);
  const ids = Object.keys(file.columns).filter((id) => !SUMMARY_FACTS.some(([name]) => name === id));
  const [features, columns] = [ids.map((id) => file.columns[id]), indexColumns(ids)];
  // One buffer for all is much quicker to make, and to send to a worker, than one for each.
  const table = new Float64Array(file.rows * ids.length);
  return Array.from({ length: file.rows }, (_, row) => {
    const facts = Object.fromEntries(SUMMARY_FACTS.map(([name]) => [name, file.columns[name][row]]));
    const values = table.subarray(row * ids.length, (row + 1) * ids.length);
    for (let i = 0; i < ids.length; i++) values[i] = features[i][row] ?? Number.NaN;
    const condition = byId.get(facts.condition);
    if (condition === undefined) throw new Error("it does not agree with the manifest");
    return { ...facts, condition, values, columns } as TraceSummary;
  });
}
