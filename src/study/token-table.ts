// A study as a plain table with a row for each position, for data frames. docs/commands.md describes the columns.
import type { Scope } from "../math/distribution.ts";
import { measureTrace } from "../metrics/kernel.ts";
import { METRICS } from "../metrics/metrics.ts";
import { listSamples, type Sample } from "../trace/condition.ts";
import { samplingByPosition } from "../trace/sampler.ts";
import { tokenName } from "../trace/text.ts";
import type { Step, Trace } from "../trace/trace.ts";
import { writeCsvRows } from "../util/csv.ts";
import { utf8 } from "../util/strings.ts";
import type { Study } from "./reader.ts";

/** One position of a trace. Its condition and sample are absent where the trace is no sample. */
interface Position extends Partial<Sample> {
  trace: Trace;
  step: Step;
  position: number;
  temperature: number;
}

type Cell = string | number | null;
export interface TokenColumn {
  name: string;
  type: "STRING" | "INT32" | "DOUBLE";
  data: Cell[] | Float64Array;
}

const FACTS: [name: string, type: TokenColumn["type"], read: (position: Position) => Cell | undefined][] = [
  ["prompt_id", "STRING", ({ trace }) => trace.promptId],
  ["trace_id", "STRING", ({ trace }) => trace.id],
  ["condition", "STRING", ({ condition }) => condition?.id],
  ["sample", "INT32", ({ sample }) => sample],
  ["temperature", "DOUBLE", ({ temperature }) => temperature],
  ["position", "INT32", ({ position }) => position],
  ["token", "STRING", ({ step }) => tokenName(step.bytes)],
  ["token_id", "INT32", ({ step }) => step.id],
  ["rank", "INT32", ({ step }) => step.rank],
];

const ROWS_PER_BATCH = 16_384;

/** `measured` has each trace's metrics in turn. What is unknown or undefined becomes null. */
function buildColumns(positions: Position[], measured: Float64Array[][]): TokenColumn[] {
  const facts = FACTS.map(([name, type, read]) => ({ name, type, data: positions.map((own) => read(own) ?? null) }));
  const metrics = METRICS.map(({ id, unit, index }): TokenColumn => {
    const values = new Float64Array(positions.length);
    let filled = 0;
    for (const columns of measured) {
      values.set(columns[index], filled);
      filled += columns[index].length;
    }
    const data = values.every(Number.isFinite) ? values : Array.from(values, (x) => (Number.isFinite(x) ? x : null));
    return { name: id, type: unit === "tokens" || unit === "flag" ? "INT32" : "DOUBLE", data };
  });
  return [...facts, ...metrics];
}

/** The columns, with no rows. */
export const EMPTY_TOKEN_TABLE = buildColumns([], []);

/** A study's rows, in batches. */
export async function* tabulateTokens(study: Study, scope: Scope): AsyncGenerator<TokenColumn[]> {
  const positions: Position[] = [];
  const measured: Float64Array[][] = [];
  for await (const { traces } of study.eachPrompt({ ids: true })) {
    const samples = new Map(listSamples(traces).map((entry) => [entry.trace, entry]));
    for (const trace of traces) {
      const { condition, sample } = samples.get(trace) ?? {};
      measured.push(measureTrace(trace, scope));
      for (const [position, { temperature }] of samplingByPosition(trace).entries()) {
        positions.push({ trace, condition, sample, step: trace.steps[position], position, temperature });
      }
      if (positions.length >= ROWS_PER_BATCH) yield buildColumns(positions.splice(0), measured.splice(0));
    }
  }
  if (positions.length > 0) yield buildColumns(positions, measured);
}

/** The CSV writer is slow beside the number of cells, so it is asked only about texts, and about each only once. */
function quoteTexts({ type, data }: TokenColumn): Cell[] | Float64Array {
  if (type !== "STRING") return data;
  const quoted = new Map([...new Set<Cell>(data)].map((text) => [text, writeCsvRows([[text]]).slice(0, -1)]));
  return Array.from(data, (text) => quoted.get(text) ?? null);
}

/** The same batches as lines of CSV, with no header. */
export async function* writeTokenLines(study: Study, scope: Scope): AsyncGenerator<Uint8Array> {
  for await (const columns of tabulateTokens(study, scope)) {
    const cells = columns.map(quoteTexts);
    const lines = Array.from(cells[0], (_, row) => `${cells.map((column) => column[row]).join()}\n`);
    yield utf8(lines.join(""));
  }
}
