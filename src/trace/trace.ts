import type { RecordedLogits } from "../math/logits.ts";
import type { Provenance } from "./provenance.ts";
import type { Sampler } from "./sampler.ts";

/** Stands in `Step.ids` for a candidate whose id was not kept. */
export const UNNAMED = -1;
/** Ids from here up, past any real vocabulary, were made up by an import. Another import numbers its tokens otherwise. */
export const FIRST_SYNTHETIC_ID = 2_000_000;

export const PAPER_TEMPERATURES = [0.3, 0.8, 1.5];

/** The paper's K: how many of the top logits are recorded one by one. */
export function headSizeFor(temperature: number): number {
  return temperature <= 1 ? 100 : 200;
}

/** One position: what the model believed, and the token that came next. */
export interface Step extends RecordedLogits {
  id: number;
  /** The token's own bytes, which may be part of a character. */
  bytes: Uint8Array;
  /** The ids of the head's candidates, in its order. After `slim` it is shorter than the head. */
  ids: Int32Array;
  /** p's true mass on the head, from a source that has no tail but knows this. */
  headMass?: number;
  /** The settings from this position on, where they change. */
  sampler?: Sampler;
  /** How many of the top tokens the sampler's truncation left. */
  kept?: number;
  /** Set where a person chose the token, so that it is no draw. */
  picked?: boolean;
  /** Names by id, where they differ from the vocabulary's. */
  names?: Record<number, string>;
}

/** What a source left out of a trace. */
export interface Missing {
  /** Placeholders and masks, where a logit should be. */
  values?: number;
  /** Tokens that came with no candidates, and so are no step. */
  positions?: number;
}

export interface Prompt {
  id: string;
  /** Absent where a dump did not keep it. */
  text?: string;
  family?: string;
}

export interface Trace {
  id: string;
  promptId: string;
  /** The temperature that it starts at. */
  temperature: number;
  /** Its number, from 0, among its prompt's traces under one condition, if its source gave one. See `listSamples`. */
  sample?: number;
  /** The head size that was asked for. Without it, appends are unknown. */
  k?: number;
  origin: "sampled" | "supplied";
  /** The trace that this one branches from, and the first position that is its own. */
  parent?: { id: string; position: number };
  /** Why it ended. After `eos` the last step is the end token, which is no part of the text. */
  end?: string;
  /** All that the model was shown before the first step: the prompt in its chat template, if its source recorded that. */
  context?: string;
  text: string;
  provenance: Provenance;
  missing?: Missing;
  steps: Step[];
}

export function largestHead(trace: Trace): number {
  return trace.steps.reduce((most, step) => Math.max(most, step.head.length), 0);
}

/** A token's place among the tokens in scope, from 1. In the head scope an append comes right after the head. */
export function rankInScope({ rank, head }: Step, scope: "head" | "full"): number {
  const appended = head.length + 1;
  return scope === "head" ? Math.min(rank ?? appended, appended) : (rank ?? appended);
}

/** The trace as if only its top `k` logits had been recorded. A step that is cut has lost its tail. */
export function cutHeads(trace: Trace, k: number | undefined): Trace {
  if (k === undefined || trace.steps.every((step) => step.head.length <= k)) return trace;
  const cut = (step: Step): Step =>
    step.head.length <= k
      ? step
      : { ...step, head: step.head.subarray(0, k), ids: step.ids.subarray(0, k), tail: undefined, headMass: undefined };
  return { ...trace, k: Math.min(k, trace.k ?? k), steps: trace.steps.map(cut) };
}
