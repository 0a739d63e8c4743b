// The Parquet files of a study, as values. `encode.ts` is the reverse, and stays out of the page's first download.
import { textOf, type Vocabulary } from "../core/text.ts";
import type { Provenance, Step, Trace } from "../core/trace.ts";
import { readParquet } from "./parquet-read.ts";
import type { TraceSummary } from "./summary.ts";
import { Unpacker } from "./varints.ts";

/** A trace in its file's footer. `provenance` indexes the manifest's; `text` is there only if the tokens spell another. */
export type TraceHeader = Omit<Trace, "steps" | "text" | "provenance"> & { provenance: number; text?: string };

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

export async function decodeTraces(bytes: Uint8Array, provenance: Provenance[]): Promise<Trace[]> {
  const { rows, footer } = await readParquet<StepRow, TraceHeader[]>(bytes);
  const unpack = new Unpacker();
  function toStep(row: StepRow): Step {
    const head = unpack.gaps(row.head);
    const ids = unpack.values(row.ids);
    for (let i = 0; i < ids.length; i++) ids[i]--;
    const step: Step = { id: row.id, bytes: row.token, depth: row.depth, rank: row.rank, head, ids };
    if (row.tail && row.tail_counts) {
      step.tail = { depths: unpack.gaps(row.tail, head[head.length - 1]), counts: unpack.values(row.tail_counts) };
    }
    return row.extra ? { ...step, ...JSON.parse(row.extra) } : step;
  }
  return footer.map((header) => {
    const steps = rows.filter((row) => row.trace_id === header.id).map(toStep);
    const text = header.text ?? textOf({ steps, end: header.end });
    return { ...header, provenance: provenance[header.provenance], text, steps };
  });
}

export async function decodeVocabulary(bytes: Uint8Array): Promise<Vocabulary> {
  const { rows } = await readParquet<{ id: number; name: string }>(bytes);
  return new Map(rows.map(({ id, name }) => [id, name]));
}

export async function decodeSummaries(bytes: Uint8Array): Promise<TraceSummary[]> {
  const { rows } = await readParquet<Omit<TraceSummary, "values">>(bytes);
  return rows.map(({ prompt_id, trace_id, temperature, primary, k, positions, appends, response, ...rest }) => {
    const values: Record<string, number> = rest;
    for (const id in values) values[id] ??= Number.NaN;
    return { prompt_id, trace_id, temperature, primary, k, positions, appends, response, values };
  });
}
