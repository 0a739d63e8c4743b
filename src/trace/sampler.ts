import { type Distribution, Softmax } from "../math/distribution.ts";
import { GRID } from "../math/logits.ts";
import type { Sampler, Step, Trace, Truncation } from "./trace.ts";

/** The settings at one position, with the number of top tokens that their truncation left there, if that was recorded. */
export type Sampling = Sampler & Pick<Step, "kept">;

export function truncates({ top_k, top_p = 1, min_p }: Truncation): boolean {
  return Boolean(top_k || top_p < 1 || min_p);
}

/** The settings without what is switched off, so that equal ones are spelt alike. */
export function plainSampler(sampler: Sampler): Sampler {
  const { temperature, top_k, top_p = 1, min_p, order = "after" } = sampler;
  if (!truncates(sampler)) return { temperature };
  return { temperature, ...(top_k && { top_k }), ...(top_p < 1 && { top_p }), ...(min_p && { min_p }), order };
}

export function sameSampler(a: Sampler, b: Sampler): boolean {
  return JSON.stringify(plainSampler(a)) === JSON.stringify(plainSampler(b));
}

/** The settings in force at each position. */
export function samplingByPosition({ temperature, steps }: Pick<Trace, "temperature" | "steps">): Sampling[] {
  let current: Sampler = { temperature };
  return steps.map(({ sampler, kept }) => {
    current = sampler ?? current;
    return kept ? { ...current, kept } : current;
  });
}

/** The settings that a trace has come to. */
export function lastSampler({ temperature, steps }: Pick<Trace, "temperature" | "steps">): Sampler {
  return steps.findLast((step) => step.sampler)?.sampler ?? { temperature };
}

/** The same settings at another temperature. A cut that comes after temperature then has to be found again. */
export function atTemperature(sampling: Sampling, temperature: number): Sampling {
  const stays = temperature === sampling.temperature || sampling.order === "before";
  return { ...sampling, temperature, kept: stays ? sampling.kept : undefined };
}

/**
 * How many of the top tokens a truncation leaves. As in transformers and llama.cpp, top-k comes first, then top-p on
 * what is left, then min-p. Temperature never reorders tokens, so each of them only shortens the list.
 */
export function countKept(
  distribution: Distribution,
  { temperature, top_k, top_p = 1, min_p, order }: Sampler,
): number {
  const { depths, above, length, tokens } = distribution;
  const seen = order === "before" ? 1 : temperature;
  let kept = Math.min(tokens, top_k || tokens);
  if (top_p < 1) kept = new Softmax(distribution).heat(seen, kept).width(top_p);
  if (!min_p) return kept;
  const deepest = -Math.log(min_p) * seen * GRID;
  let near = 0;
  while (near < length && depths[near] <= deepest) near++;
  return Math.min(kept, above[near]);
}

/** The number of tokens that q is left with at a step, or Infinity. `scratch` is overwritten. */
export function keptAt(step: Step, sampling: Sampling, scratch: Distribution): number {
  if (!truncates(sampling)) return Number.POSITIVE_INFINITY;
  return sampling.kept ?? countKept(scratch.read(step, step.tail ? "full" : "head"), sampling);
}

/** As in "top-p 0.9 after T". Empty where nothing is cut. */
export function truncationName(truncation: Truncation): string {
  const { top_k, top_p = 1, min_p, order = "after" } = truncation;
  const cuts = [top_k && `top-k ${top_k}`, top_p < 1 && `top-p ${top_p}`, min_p && `min-p ${min_p}`].filter(Boolean);
  return cuts.length ? `${cuts.join(", ")}${top_p < 1 || min_p ? ` ${order} T` : ""}` : "";
}
