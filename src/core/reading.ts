import type { Scope } from "./distribution.ts";
import { Kernel } from "./kernel.ts";
import { type Alpha, metricAt } from "./metrics.ts";
import { type Step, type Trace, temperaturesOf } from "./trace.ts";

/** How positions are looked at. */
export interface Lens {
  scope: Scope;
  alpha: Alpha;
}

/** One position at one temperature, with what the inspector's sentence and pictures share. */
export interface Reading extends Lens {
  step: Step;
  temperature: number;
  kernel: Kernel;
  /** The number of tokens in scope. */
  tokens: number;
  /** The size of the plausible set, and the mass outside it in p and in q. */
  width: number;
  outsideP: number;
  leakage: number;
  /** The drawn token's place among the tokens in scope, from 1. */
  place: number;
}

/** In the head scope an appended token comes right after the head, whatever its true rank. */
function placeOf({ rank, head }: Step, scope: Scope): number {
  const appended = head.length + 1;
  return scope === "head" ? Math.min(rank ?? appended, appended) : (rank ?? appended);
}

export function readPosition(step: Step, temperature: number, { scope, alpha }: Lens): Reading {
  const kernel = new Kernel().measure(step, temperature, scope);
  return {
    step,
    temperature,
    scope,
    alpha,
    kernel,
    tokens: kernel.distribution.tokens,
    width: kernel.value(metricAt("n#_p", alpha)),
    outsideP: kernel.value(metricAt("outside_p#", alpha)),
    leakage: kernel.value(metricAt("leakage#", alpha)),
    place: placeOf(step, scope),
  };
}

const kernel = new Kernel();
/** Kept by step, so that a trace which grows costs only its new positions. */
const measured = { head: new WeakMap<Step, Float64Array>(), full: new WeakMap<Step, Float64Array>() };

/** Each position's metrics at the temperature it was drawn at, by `Metric.index`. */
export function metricRows(trace: Trace, scope: Scope): Float64Array[] {
  return temperaturesOf(trace).map((temperature, position) => {
    const step = trace.steps[position];
    const row = measured[scope].get(step) ?? kernel.measure(step, temperature, scope).values.slice();
    measured[scope].set(step, row);
    return row;
  });
}

/** For each position, whether its token came from outside the plausible set. */
export function strays(trace: Trace, { scope, alpha }: Lens): boolean[] {
  const width = metricAt("n#_p", alpha).index;
  return metricRows(trace, scope).map((row, position) => placeOf(trace.steps[position], scope) > row[width]);
}
