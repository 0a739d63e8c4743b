import type { Scope } from "../math/distribution.ts";
import { isAppend } from "../math/logits.ts";
import { type Condition, listSamples, type ReasonLeftOut, reasonLeftOut } from "../trace/condition.ts";
import { cutHeads, largestHead, type Trace } from "../trace/trace.ts";
import { shortHash } from "../util/hash.ts";
import { APART_IDS, measureApart } from "./apart.ts";
import { computeDiagnostics } from "./diagnostics.ts";
import { DIVERSITY, measureDiversity } from "./diversity.ts";
import { computeFeatures, FEATURE_IDS } from "./features.ts";
import { COMMON_K, HEADLINE_FEATURES, MEAN_WIDTH } from "./paper-features.ts";
import { SEQUENCE_IDS } from "./sequence.ts";

/** One way to compute a study's features: a scope, and for the head, perhaps one K that every head is cut to. */
export interface Variant {
  scope: Scope;
  k?: number;
}

/** The K in force. The whole vocabulary has no head to cut. */
export function variantHeadSize({ scope, k }: Variant): number | undefined {
  return scope === "head" ? k : undefined;
}

export function variantName(variant: Variant): string {
  const k = variantHeadSize(variant);
  return k ? `head-k${k}` : variant.scope;
}

export function parseVariant(name: string): Variant {
  return { scope: name === "full" ? "full" : "head", k: Number(name.split("-k")[1]) || undefined };
}

/** Those that a study stores: the two scopes whole, and the overview with the paper's heads made equal. */
export const STORED_VARIANTS: Variant[] = [{ scope: "head" }, { scope: "full" }, { scope: "head", k: COMMON_K }];

/** What the analysis needs of a trace, in one variant. The names are those of the stored columns. */
export interface TraceSummary {
  prompt_id: string;
  trace_id: string;
  /** Null for a trace that is no sample of one. `left_out` then says why. */
  condition: Condition | null;
  sample: number | null;
  left_out: ReasonLeftOut | null;
  temperature: number;
  /** Whether the tables use it, as they do every sample. It is kept for scripts that read the stored files. */
  primary: boolean;
  k: number | null;
  positions: number;
  appends: number | null;
  /** A short hash of the text, which ties a ballot to what was read. */
  response: string;
  /** Features and diagnostics; NaN where undefined. */
  values: Float64Array;
  /** Their places by id. A study's summaries share this. */
  columns: ColumnIndex;
}

export type ColumnIndex = ReadonlyMap<string, number>;

export function summaryValue({ values, columns }: TraceSummary, id: string): number {
  return values[columns.get(id) ?? -1] ?? Number.NaN;
}

const knownColumns = new Map<string, ColumnIndex>();

export function indexColumns(ids: string[]): ColumnIndex {
  const key = ids.join();
  const columns = knownColumns.get(key) ?? new Map(ids.map((id, i) => [id, i]));
  knownColumns.set(key, columns);
  return columns;
}

/** What every summary has, with or without the diagnostics. */
const BASIC_IDS = [...FEATURE_IDS, DIVERSITY.id];
const BASIC_COLUMNS = indexColumns(BASIC_IDS);

export function responseHash(text: string): string {
  return shortHash(text, 12);
}

/** Summarises the traces of one prompt. With the study's `temperatures`, the diagnostics are computed too. */
export function summarize(traces: Trace[], variant: Variant, temperatures?: number[]): TraceSummary[] {
  return summarizeEach(traces, [variant], temperatures)[0];
}

/**
 * The same in several variants. A trace that a variant's cut leaves whole shares its summary with the uncut one.
 * `entropies` are each trace's from `eachEntropy`, if they are at hand.
 */
export function summarizeEach(
  traces: Trace[],
  variants: Variant[],
  temperatures?: number[],
  entropies?: number[][],
): TraceSummary[][] {
  const samples = new Map(listSamples(traces).map((sample) => [sample.trace, sample]));
  const diversity = measureDiversity([...samples.values()]);
  const apart = new Map(traces.map((trace, i) => [trace, measureApart(trace, entropies?.[i])]));
  const known = { head: new Map<Trace, TraceSummary>(), full: new Map<Trace, TraceSummary>() };
  function summarizeTrace(trace: Trace, recorded: Trace, scope: Scope): TraceSummary {
    const features = computeFeatures(trace, scope, apart.get(recorded));
    const diagnostics = temperatures && computeDiagnostics(trace, recorded, scope, temperatures);
    const { condition = null, sample = null } = samples.get(recorded) ?? {};
    return {
      prompt_id: trace.promptId,
      trace_id: trace.id,
      condition,
      sample,
      left_out: reasonLeftOut(recorded) ?? null,
      temperature: condition?.sampler.temperature ?? trace.temperature,
      primary: condition !== null,
      k: trace.k === undefined ? null : largestHead(trace),
      positions: trace.steps.length,
      appends: trace.k === undefined ? null : trace.steps.filter(isAppend).length,
      response: responseHash(trace.text),
      values: Float64Array.of(...features, diversity.get(recorded) ?? Number.NaN, ...Object.values(diagnostics ?? {})),
      columns: diagnostics ? indexColumns([...BASIC_IDS, ...Object.keys(diagnostics)]) : BASIC_COLUMNS,
    };
  }
  return variants.map((variant) =>
    traces.map((recorded) => {
      const trace = cutHeads(recorded, variantHeadSize(variant));
      const summary = known[variant.scope].get(trace) ?? summarizeTrace(trace, recorded, variant.scope);
      known[variant.scope].set(trace, summary);
      return summary;
    }),
  );
}

export const OVERVIEW_FEATURES = [...HEADLINE_FEATURES, ...SEQUENCE_IDS, ...APART_IDS, MEAN_WIDTH];
const NOT_IN_OVERVIEW = new Set(FEATURE_IDS.filter((id) => !OVERVIEW_FEATURES.includes(id)));

/** A summary with only the features that Figures opens on, and the diagnostics. */
export function toOverview(summary: TraceSummary): TraceSummary {
  const ids = [...summary.columns.keys()].filter((id) => !NOT_IN_OVERVIEW.has(id));
  return { ...summary, values: Float64Array.from(ids, (id) => summaryValue(summary, id)), columns: indexColumns(ids) };
}
