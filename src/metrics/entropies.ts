// A trace as one small number for each token, from which a whole study is drawn.
import { computeEntropy } from "../math/distribution.ts";
import type { Trace } from "../trace/trace.ts";
import { hasTail } from "./kernel.ts";

/** Finer steps would not show as colours, and would take more room. */
export const NATS_PER_STEP = 0.25;

/** By trace id. */
export type Entropies = Map<string, Uint8Array>;

/** The entropy of p at each position, in nats: of the whole vocabulary, or for a trace without a tail, of the head. */
export function* eachEntropy(trace: Pick<Trace, "steps">): Generator<number> {
  const scope = hasTail(trace) ? "full" : "head";
  for (const step of trace.steps) yield computeEntropy(step, scope);
}

/** The same in steps of `NATS_PER_STEP`. */
export function measureEntropies(
  trace: Pick<Trace, "steps">,
  inNats: Iterable<number> = eachEntropy(trace),
): Uint8Array {
  return Uint8Array.from(inNats, (nats) => Math.round(nats / NATS_PER_STEP));
}
