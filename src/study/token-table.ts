// A study as a plain table with a row for each position, for data frames. docs/commands.md describes the columns.
import type { Scope } from "../math/distribution.ts";
import { measureTrace } from "../metrics/kernel.ts";
import { METRICS } from "../metrics/metrics.ts";
import { listSamples, type Sample } from "../trace/condition.ts";
import { samplingByPosition } from "../trace/sampler.ts";
import { tokenName } from "../trace/text.ts";
import type { Step, Trace } from "../trace/trace.ts";
import { writeCsvRows } from "../util/csv.ts";
import type { PromptEntry } from "./manifest.ts";
import { Study } from "./reader.ts";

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

async function* readBatches(study: Study, scope: Scope): AsyncGenerator<TokenColumn[]> {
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

/** The metrics are numbers, which need no quoting, and the CSV writer would spend most of the time finding that out. */
function writeCsvLines(columns: TokenColumn[]): string {
  const [facts, metrics] = [columns.slice(0, FACTS.length), columns.slice(FACTS.length)];
  const lines = Array.from(columns[0].data, (_, row) => {
    const cells = (own: TokenColumn[]) => own.map(({ data }) => data[row]);
    return `${writeCsvRows([cells(facts)]).slice(0, -1)},${cells(metrics).join()}\n`;
  });
  return lines.join("");
}

/** The forms that a batch of rows comes in. */
export interface TableParts {
  columns: TokenColumn[];
  csv: string;
}

const FORMS: { [Form in keyof TableParts]: (columns: TokenColumn[]) => TableParts[Form] } = {
  columns: (columns) => columns,
  csv: writeCsvLines,
};

/** The rows of some of a study's prompts, in batches. */
export async function tabulateTokens<Form extends keyof TableParts>(
  { source, manifest }: Study,
  prompts: PromptEntry[],
  scope: Scope,
  form: Form,
): Promise<TableParts[Form][]> {
  const batches: TableParts[Form][] = [];
  for await (const columns of readBatches(new Study(source, { ...manifest, prompts }), scope))
    batches.push(FORMS[form](columns));
  return batches;
}
