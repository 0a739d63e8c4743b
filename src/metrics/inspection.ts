import type { Scope } from "../math/distribution.ts";
import { type Sampling, samplingByPosition } from "../trace/sampler.ts";
import { rankInScope, type Step, type Trace } from "../trace/trace.ts";
import { Kernel } from "./kernel.ts";
import { type Alpha, metricAt } from "./metrics.ts";

/** How positions are looked at. */
export interface Lens {
  scope: Scope;
  alpha: Alpha;
}

export type Reading = ReturnType<typeof readPosition>;

/** One position at one temperature, with what the inspector's sentence and pictures share. */
export function readPosition(
  step: Step,
  sampling: Sampling,
  { scope, alpha }: Lens,
  origin: Trace["origin"] = "sampled",
) {
  const kernel = new Kernel().measure(step, sampling, scope);
  return {
    step,
    sampling,
    temperature: sampling.temperature,
    scope,
    alpha,
    kernel,
    /** The number of tokens in scope. */
    tokens: kernel.distribution.tokens,
    /** The size of the plausible set, and the mass outside it in p and in q. */
    width: kernel.value(metricAt("n#_p", alpha)),
    outsideP: kernel.value(metricAt("outside_p#", alpha)),
    leakage: kernel.value(metricAt("leakage#", alpha)),
    /** The drawn token's place among the tokens in scope, from 1. */
    place: rankInScope(step, scope),
    /** How the token came to be there. */
    verb: origin === "supplied" ? origin : step.picked ? "picked" : "drawn",
  } as const;
}

const kernel = new Kernel();
/** Kept by step, so that a trace which grows costs only its new positions. */
const measured = { head: new WeakMap<Step, Float64Array>(), full: new WeakMap<Step, Float64Array>() };

/** Each position's metrics at the temperature it was drawn at, by `Metric.index`. */
export function metricRows(trace: Trace, scope: Scope): Float64Array[] {
  return samplingByPosition(trace).map((sampling, position) => {
    const step = trace.steps[position];
    const row = measured[scope].get(step) ?? kernel.measure(step, sampling, scope).values.slice();
    measured[scope].set(step, row);
    return row;
  });
}

/** For each position, whether its token came from outside the plausible set. One that a person picked does not count. */
export function markOutsideDraws(trace: Trace, { scope, alpha }: Lens): boolean[] {
  const width = metricAt("n#_p", alpha).index;
  return metricRows(trace, scope).map(
    (row, position) => !trace.steps[position].picked && rankInScope(trace.steps[position], scope) > row[width],
  );
}

/** A trace's mean leakage so far, with p's own share beside it, and its tokens from outside the plausible set. */
export function runningLeak(trace: Trace, lens: Lens) {
  const rows = metricRows(trace, lens.scope);
  const [leakage, outsideP] = (["leakage#", "outside_p#"] as const).map((family) => {
    const { index } = metricAt(family, lens.alpha);
    return rows.reduce((sum, row) => sum + row[index], 0) / rows.length;
  });
  const stray = markOutsideDraws(trace, lens);
  return { leakage, outsideP, stray, outside: stray.filter(Boolean).length };
}
