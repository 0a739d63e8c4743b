// A trace as one small number for each token, from which a whole study is drawn.
import { LogitLevels, type Scope, Softmax } from "../math/distribution.ts";
import type { Step, Trace } from "../trace/trace.ts";
import { hasTail } from "./kernel.ts";

/** Finer steps would not show as colours, and would take more room. */
export const NATS_PER_STEP = 0.25;

/** By trace id. */
export type Entropies = Map<string, Uint8Array>;

const distribution = new LogitLevels();
const p = new Softmax(distribution);

/** Of p, in nats. */
export function measureEntropy(step: Step, scope: Scope): number {
  distribution.read(step, scope);
  p.computeAt(1);
  return -p.log(p.meanDepth);
}

/** The entropy of p at each position, in steps: of the whole vocabulary, or for a trace without a tail, of the head. */
export function measureEntropies(trace: Pick<Trace, "steps">): Uint8Array {
  const scope = hasTail(trace) ? "full" : "head";
  return Uint8Array.from(trace.steps, (step) => Math.round(measureEntropy(step, scope) / NATS_PER_STEP));
}
