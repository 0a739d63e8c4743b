// Quality against diversity, for each sampler of a study.
import { least } from "d3-array";
import { isKnown } from "../math/aggregates.ts";
import { clusterInterval, type Estimate } from "../math/bootstrap.ts";
import { diversityAtQuality } from "../math/frontier.ts";
import type { Condition } from "../trace/condition.ts";
import type { Analysis } from "./analysis.ts";
import { averageSamples, diversityByPrompt } from "./outcomes.ts";
import { makeScoreReader, type Scores } from "./rating-analysis.ts";

/** A condition's mean score and its diversity, for each prompt. NaN is unknown. */
export interface Outcome {
  condition: Condition;
  quality: number[];
  diversity: number[];
}

export function measureOutcomes(analysis: Analysis, scores: Scores, conditions: Condition[]): Outcome[] {
  const readScore = makeScoreReader(scores);
  return conditions.map((condition) => ({
    condition,
    quality: averageSamples(analysis, condition, readScore),
    diversity: diversityByPrompt(analysis, condition),
  }));
}

/** The mean of the known values, with each prompt counted so many times. */
function weightedMean(byPrompt: number[], counts: ArrayLike<number>): number {
  let [sum, count] = [0, 0];
  for (let p = 0; p < byPrompt.length; p++) {
    if (!isKnown(byPrompt[p])) continue;
    sum += counts[p] * byPrompt[p];
    count += counts[p];
  }
  return sum / count;
}

/** Of one sampler's outcomes, the one whose quality the others must match: that nearest to T = 1. */
export const findBenchmark = (outcomes: Outcome[]) =>
  least(outcomes, ({ condition }) => Math.abs(condition.sampler.temperature - 1));

/** How much more diversity one sampler reaches than another, at the quality of `benchmark`. The interval pairs the prompts. */
export function compareAtQuality(prompts: string[], one: Outcome[], other: Outcome[], benchmark: Outcome): Estimate {
  const reach = (outcomes: Outcome[], counts: ArrayLike<number>) =>
    diversityAtQuality(
      outcomes.map(({ quality, diversity }) => ({
        quality: weightedMean(quality, counts),
        diversity: weightedMean(diversity, counts),
      })),
      weightedMean(benchmark.quality, counts),
    );
  const once = prompts.map(() => 1);
  const value = reach(one, once) - reach(other, once);
  // Leaving out the resamples in which a sampler is never good enough would flatter it, so there it reaches nothing.
  const findGain = (counts: ArrayLike<number>) => (reach(one, counts) || 0) - (reach(other, counts) || 0);
  return { value, interval: isKnown(value) ? clusterInterval(prompts, findGain) : null, n: prompts.length };
}
