// What becomes of a condition's texts: how long they last, and how much a prompt's samples differ.
import { mean } from "d3-array";
import { isKnown } from "../math/aggregates.ts";
import { bootstrapMean, type Estimate } from "../math/bootstrap.ts";
import { halfLife, type Lifetime, survivalCurve } from "../math/survival.ts";
import { APART_AT, HELD_FOR } from "../metrics/apart.ts";
import { DIVERSITY } from "../metrics/diversity.ts";
import { summaryValue, type TraceSummary } from "../metrics/summary.ts";
import type { Condition } from "../trace/condition.ts";
import type { Analysis } from "./analysis.ts";

export type Survival = ReturnType<typeof measureSurvival>;

function readLifetime(trace: TraceSummary): Lifetime {
  const [lasted, apartAt] = [HELD_FOR, APART_AT].map(({ id }) => summaryValue(trace, id));
  return { prompt: trace.prompt_id, lasted, failed: isKnown(apartAt) };
}

/** A text without a tail is only counted, as `unknown`. */
export function measureSurvival(analysis: Analysis, condition: Condition) {
  return analysis.once(["survival", condition.id], () => {
    const all = analysis.samplesUnder(condition).flat().map(readLifetime);
    const known = all.filter(({ lasted }) => isKnown(lasted));
    return {
      condition,
      known: known.length,
      unknown: all.length - known.length,
      cameApart: known.filter(({ failed }) => failed).length,
      curve: [...survivalCurve(known)],
      halfLife: halfLife(known),
    };
  });
}

/** Each prompt's mean over its samples under a condition, so that all prompts weigh alike. NaN where none has a value. */
export function averageSamples(
  analysis: Analysis,
  condition: Condition,
  read: (trace: TraceSummary) => number | undefined,
): number[] {
  return analysis.samplesUnder(condition).map((samples) => mean(samples, read) ?? Number.NaN);
}

/** NaN for a prompt with fewer than two samples. */
export const diversityByPrompt = (analysis: Analysis, condition: Condition) =>
  averageSamples(analysis, condition, (sample) => summaryValue(sample, DIVERSITY.id));

export const meanDiversity = (analysis: Analysis, condition: Condition): Estimate =>
  analysis.once(["diversity", condition.id], () => bootstrapMean(diversityByPrompt(analysis, condition)));

const finiteOrNull = (value: number) => (Number.isFinite(value) ? value : null);

/** As the report's row for the condition has them. */
export function reportOutcomes(analysis: Analysis, condition: Condition) {
  const { known, unknown, cameApart, curve, halfLife } = measureSurvival(analysis, condition);
  const diversity = meanDiversity(analysis, condition);
  return {
    came_apart: known > 0 ? cameApart : null,
    without_tail: unknown,
    half_life: finiteOrNull(halfLife.value),
    half_life_interval: halfLife.interval?.map(finiteOrNull) ?? null,
    survival: curve,
    diversity: finiteOrNull(diversity.value),
    diversity_interval: diversity.interval,
  };
}
