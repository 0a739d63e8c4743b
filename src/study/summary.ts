import type { Scope } from "../core/distribution.ts";
import { featuresOf } from "../core/features.ts";
import { shortHash } from "../core/hash.ts";
import { isAppend, type Trace } from "../core/trace.ts";

/** What the analysis needs of a trace, in one scope. The names are those of the features file's columns. */
export interface TraceSummary {
  prompt_id: string;
  trace_id: string;
  temperature: number;
  /** Whether this is the trace that stands for its prompt and temperature in tables and rankings. */
  primary: boolean;
  k: number | null;
  positions: number;
  appends: number | null;
  /** A short hash of the text, which ties a ballot to what was read. */
  response: string;
  /** In the order of `FEATURE_IDS`; NaN where undefined. */
  features: Float64Array;
}

export function responseHash(text: string): string {
  return shortHash(text, 12);
}

/** Of one prompt's traces, the first at each temperature that was sampled from the start. */
export function primaryTraces(traces: Trace[]): Trace[] {
  const whole = traces.filter((trace) => trace.origin === "sampled" && !trace.parent);
  return whole.filter((trace) => whole.find((other) => other.temperature === trace.temperature) === trace);
}

/** Summarises the traces of one prompt. */
export function summarize(traces: Trace[], scope: Scope): TraceSummary[] {
  const primary = primaryTraces(traces);
  return traces.map((trace) => ({
    prompt_id: trace.promptId,
    trace_id: trace.id,
    temperature: trace.temperature,
    primary: primary.includes(trace),
    k: trace.k ?? null,
    positions: trace.steps.length,
    appends: trace.k === undefined ? null : trace.steps.filter((step) => isAppend(step)).length,
    response: responseHash(trace.text),
    features: featuresOf(trace, scope),
  }));
}
