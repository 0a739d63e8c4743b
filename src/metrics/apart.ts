// Where a text comes apart: the first long stretch in which the model itself has lost the thread.
import { mean } from "../math/aggregates.ts";
import type { Trace } from "../trace/trace.ts";
import type { Column } from "./column.ts";
import { eachEntropy } from "./entropies.ts";
import { hasTail } from "./kernel.ts";

/**
 * So many tokens in a row, and their mean entropy of p in nats. Sound text is less foreseeable where no chat template
 * says what is wanted. docs/method.md tells how the thresholds were chosen. After a change, raise `FEATURES_VERSION`.
 */
export const APART_RULE = { window: 16, threshold: 4.5, plainTextThreshold: 6.5 };
export const APART_STRETCH = `the first ${APART_RULE.window} tokens in a row whose mean entropy of p is above ${APART_RULE.threshold} nats, or ${APART_RULE.plainTextThreshold} without a chat template`;

type Steps = Pick<Trace, "steps"> & Partial<Pick<Trace, "provenance">>;

function chooseThreshold({ provenance: { base_model, raw_prompt } = {} }: Steps): number {
  return base_model === true || raw_prompt === true ? APART_RULE.plainTextThreshold : APART_RULE.threshold;
}

/**
 * The position, from 0, where the first window over the threshold starts. Undefined where there is none, and also
 * where a trace has no tail, since the entropy is that of the whole vocabulary.
 */
export function findApart(
  trace: Steps,
  threshold = chooseThreshold(trace),
  entropies: Iterable<number> = eachEntropy(trace),
): number | undefined {
  if (!hasTail(trace)) return;
  const { window } = APART_RULE;
  const latest = new Float64Array(window);
  let seen = 0;
  for (const entropy of entropies) {
    latest[seen++ % window] = entropy;
    if (seen >= window && mean(latest) > threshold) return seen - window;
  }
}

/** The values of `apart_at` and `held_for`. NaN is none. */
export type Apart = { apartAt: number; heldFor: number };

/** `entropies` are those of `eachEntropy`, if they are at hand. */
export function measureApart(trace: Steps, entropies?: number[]): Apart {
  const apartAt = findApart(trace, chooseThreshold(trace), entropies);
  // The last few tokens of a text start no whole window, so nothing is known of them.
  const cleared = Math.max(0, trace.steps.length + 1 - APART_RULE.window);
  return { apartAt: apartAt ?? Number.NaN, heldFor: hasTail(trace) ? (apartAt ?? cleared) : Number.NaN };
}

interface ApartFeature extends Omit<Column, "kind"> {
  formula: string;
  compute(apart: Apart): number;
}

export const APART_AT: ApartFeature = {
  id: "apart_at",
  name: "Where the text comes apart",
  unit: "tokens",
  formula: `the position, from 0, of ${APART_STRETCH}`,
  meaning: "How many tokens come before the model loses the thread. A text that holds together has no value.",
  compute: ({ apartAt }) => apartAt,
};

export const HELD_FOR: ApartFeature = {
  id: "held_for",
  name: "Tokens that hold together",
  unit: "tokens",
  formula: `apart_at, or else the length less ${APART_RULE.window - 1}`,
  meaning: "How long the text is known to hold together. Without a tail that is unknown, and there is no value.",
  compute: ({ heldFor }) => heldFor,
};

export const APART_FEATURES = [APART_AT, HELD_FOR];
export const APART_IDS = APART_FEATURES.map(({ id }) => id);
