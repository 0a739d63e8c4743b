import * as z from "zod/mini";
import type { LogitLevels } from "../math/distribution.ts";
import type { RecordedLogits } from "../math/logits.ts";
import { CUTS, mapCuts } from "./cuts.ts";

/** A cut is off where it is absent. The schema is strict, because a setting that was ignored would make q wrong. */
export const samplerSchema = z.strictObject({
  temperature: z.number().check(z.positive("must be a number above 0")),
  ...mapCuts(({ bounds }) => z.optional(bounds)),
  /** Whether the cuts look at p, before temperature, or by default at q. */
  order: z.optional(z.enum(["before", "after"])),
});
export type Sampler = z.infer<typeof samplerSchema>;
export type Truncation = Omit<Sampler, "temperature">;

/** The settings at one position, with the number of top tokens that their truncation left there, if that was recorded. */
export type Sampling = Sampler & { kept?: number };

/** The parts of a trace that say how it was sampled. */
type Sampled = { temperature: number; steps: { sampler?: Sampler; kept?: number }[] };

/** The cuts that are on, in the order in which they apply. */
function activeCuts(truncation: Truncation) {
  return CUTS.flatMap((cut) => {
    const value = truncation[cut.key] ?? cut.off;
    return cut.isOn(value) ? [{ ...cut, value }] : [];
  });
}

export function truncates(truncation: Truncation): boolean {
  return CUTS.some(({ key, off, isOn }) => isOn(truncation[key] ?? off));
}

/** The settings without what is switched off, so that equal ones are spelt alike. */
export function plainSampler(sampler: Sampler): Sampler {
  const { temperature, order = "after" } = sampler;
  if (!truncates(sampler)) return { temperature };
  return { temperature, ...Object.fromEntries(activeCuts(sampler).map(({ key, value }) => [key, value])), order };
}

export function sameSampler(a: Sampler, b: Sampler): boolean {
  return JSON.stringify(plainSampler(a)) === JSON.stringify(plainSampler(b));
}

/** The settings in force at each position. */
export function samplingByPosition({ temperature, steps }: Sampled): Sampling[] {
  let current: Sampler = { temperature };
  return steps.map(({ sampler, kept }) => {
    current = sampler ?? current;
    return kept ? { ...current, kept } : current;
  });
}

/** The settings that a trace has come to. */
export function lastSampler({ temperature, steps }: Sampled): Sampler {
  return steps.findLast((step) => step.sampler)?.sampler ?? { temperature };
}

/** The same settings at another temperature. A cut that comes after temperature then has to be found again. */
export function atTemperature(sampling: Sampling, temperature: number): Sampling {
  const stays = temperature === sampling.temperature || sampling.order === "before";
  return { ...sampling, temperature, kept: stays ? sampling.kept : undefined };
}

/** How many of the top tokens a truncation leaves. Temperature never reorders them, so each cut only shortens the list. */
export function countKept(distribution: LogitLevels, sampler: Sampler): number {
  const seen = sampler.order === "before" ? 1 : sampler.temperature;
  return activeCuts(sampler).reduce(
    (left, cut) => Math.min(left, cut.countKept(cut.value, distribution, seen, left)),
    distribution.tokens,
  );
}

/** The number of tokens that q is left with at a step, or Infinity. `scratch` is overwritten. */
export function keptAt(step: RecordedLogits, sampling: Sampling, scratch: LogitLevels): number {
  if (!truncates(sampling)) return Number.POSITIVE_INFINITY;
  return sampling.kept ?? countKept(scratch.read(step, step.tail ? "full" : "head"), sampling);
}

/** As in "top-p 0.9 after T". Empty where nothing is cut. */
export function truncationName(truncation: Truncation): string {
  const cuts = activeCuts(truncation);
  const names = cuts.map(({ name, value }) => `${name} ${value}`).join(", ");
  return cuts.some((cut) => cut.dependsOnTemperature) ? `${names} ${truncation.order ?? "after"} T` : names;
}
