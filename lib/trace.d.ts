// A trace as the package promises it to scripts. It stands alone, so that a script's compiler reads none of `src/`.
// `test/library-types.ts` holds it equal to the types there.

// Logits are kept as depths: whole 64ths of a nat below the position's top logit.

/** Every rank past the head, in buckets whose tokens count as equal. */
export interface Tail {
  depths: Int32Array;
  counts: Int32Array;
}

/** A cut is off where it is absent. */
export interface Sampler {
  /** 0 is greedy. */
  temperature: number;
  top_n_sigma?: number;
  top_k?: number;
  top_p?: number;
  min_p?: number;
  /** Whether the cuts look at p, before temperature, or by default at q. */
  order?: "before" | "after";
}

/** How a trace came to be. Whatever a source does not say is left out, and it may say more. */
export interface Provenance {
  model?: string;
  weights_sha256?: string;
  dtype?: string;
  device?: string;
  seed?: number;
  max_new_tokens?: number;
  [other: string]: unknown;
}

/** One position: what the model believed, and the token that came next. */
export interface Step {
  /** The token's depth, or null where the source hid its logit. */
  depth: number | null;
  /** Its true rank, from 1. Null where all that is known is that it lies past the head. */
  rank: number | null;
  /** The depths of the top candidates, from 0 upwards. An appended token is not among them. */
  head: Int32Array;
  tail?: Tail;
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
  /** Its number, from 0, among its prompt's traces under one model and sampler, if its source gave one. */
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
