import * as z from "zod/mini";
import type { LogitLevels } from "../math/distribution.ts";
import { GRID, type RecordedLogits } from "../math/logits.ts";
import { rankLevels, type TokenOrder } from "../math/token-order.ts";
import { CUTS, mapCuts } from "./cuts.ts";

/** 0 is greedy: the top token is always taken. */
export const temperatureSchema = z.number().check(z.gte(0, "must be a number from 0 up"));

/** A cut is off where it is absent. The schema is strict, because a setting that was ignored would make q wrong. */
export const samplerSchema = z.strictObject({
  temperature: temperatureSchema,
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

type Cut = (typeof CUTS)[number];

const readCut = (truncation: Truncation, cut: Cut) => truncation[cut.key] ?? cut.off;
const isActive = (truncation: Truncation, cut: Cut) => cut.isOn(readCut(truncation, cut));

/** The cuts that are on, in the order in which they apply. It copies them, which is too slow to do at every token. */
export function activeCuts(truncation: Truncation) {
  return CUTS.filter((cut) => isActive(truncation, cut)).map((cut) => ({ ...cut, value: readCut(truncation, cut) }));
}

export function truncates(truncation: Truncation): boolean {
  return CUTS.some((cut) => isActive(truncation, cut));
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

/** The settings in force at each position. `Object.assign` makes objects of one shape, which read faster than a spread's. */
export function samplingByPosition({ temperature, steps }: Sampled): Sampling[] {
  let current: Sampler = { temperature };
  return steps.map(({ sampler, kept }) => {
    current = sampler ?? current;
    return kept ? Object.assign({}, current, { kept }) : current;
  });
}

/** The settings that a trace began with. */
export function firstSampler({ temperature, steps }: Sampled): Sampler {
  return steps[0]?.sampler ?? { temperature };
}

/** The settings that a trace has come to. */
export function lastSampler({ temperature, steps }: Sampled): Sampler {
  return steps.findLast((step) => step.sampler)?.sampler ?? { temperature };
}

/** The same settings at another temperature. A cut that comes after temperature then has to be found again. */
export function atTemperature(sampling: Sampling, temperature: number): Sampling {
  const moves = sampling.order !== "before" && CUTS.some((cut) => cut.dependsOnTemperature && isActive(sampling, cut));
  const stays = temperature === sampling.temperature || !moves;
  return Object.assign({}, sampling, { temperature, kept: stays ? sampling.kept : undefined });
}

/** How many of the top tokens a truncation leaves. Temperature never reorders them, so each cut only shortens the list. */
export function countKept(logits: TokenOrder, sampler: Sampler): number {
  // Greedy is the limit of ever lower temperatures.
  const seen = sampler.order === "before" ? 1 : sampler.temperature || Number.MIN_VALUE;
  let left = logits.tokens;
  for (const cut of CUTS) {
    if (isActive(sampler, cut)) left = Math.min(left, cut.countKept(readCut(sampler, cut), logits, seen, left));
  }
  return left;
}

/** The cut, if there is one, that cannot be placed without the whole vocabulary. */
export const findCutNeedingTail = (truncation: Truncation) =>
  CUTS.find((cut) => cut.needsTail && isActive(truncation, cut));

/** The number of tokens that a truncation leaves at a step: Infinity without one, and NaN if unknown. `scratch` is overwritten. */
export function keptAt(step: RecordedLogits, sampling: Sampling, scratch: LogitLevels): number {
  if (!truncates(sampling)) return Number.POSITIVE_INFINITY;
  if (sampling.kept) return sampling.kept;
  if (!step.tail && findCutNeedingTail(sampling)) return sampling.temperature === 0 ? 1 : Number.NaN;
  return countKept(rankLevels(scratch.read(step, step.tail ? "full" : "head")), sampling);
}

/** From here up, rounding the logits to the grid moves the top token's q by under 0.04. */
const LEAST_RESOLVED_TEMPERATURE = 0.05;
/** A runner-up this many nats behind, after temperature, has under a thousandth of q. */
const CLEAR_LEAD = 7;

/** Why what was recorded of a step does not tell q, as a clause. `kept` is from `keptAt`. Undefined where it does. */
export function explainUnknownQ({ head }: RecordedLogits, sampling: Sampling, kept: number): string | undefined {
  if (Number.isNaN(kept))
    return `${findCutNeedingTail(sampling)?.name} needs the whole vocabulary, which was not recorded`;
  const { temperature } = sampling;
  if (temperature === 0 || temperature >= LEAST_RESOLVED_TEMPERATURE || kept === 1) return undefined;
  if ((head[1] - 0.5) / GRID / temperature < CLEAR_LEAD) {
    return `the top logits are close, and are kept only to 1/${GRID} of a nat, which is too coarse for T = ${temperature}`;
  }
}

/** As in "top-p 0.9 after T". Empty where nothing is cut. */
export function truncationName(truncation: Truncation): string {
  const cuts = activeCuts(truncation);
  const names = cuts.map(({ name, value }) => `${name} ${value}`).join(", ");
  return cuts.some((cut) => cut.dependsOnTemperature) ? `${names} ${truncation.order ?? "after"} T` : names;
}
