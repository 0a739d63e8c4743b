// What the package promises to scripts. `src/library.ts` is checked against this.
import type { Prompt, Sampler, Step, Trace } from "./trace.js";

export type { Missing, Prompt, Provenance, Sampler, Step, Tail, Trace } from "./trace.js";

/** `head` renormalises over the recorded head, as the paper does. `full` is the whole vocabulary, and needs the tail. */
export type Scope = "head" | "full";

export interface Options {
  /** By default `head`. */
  scope?: Scope;
}

export interface Correlation {
  n: number;
  rho: number | null;
  rho_interval: [low: number, high: number] | null;
  frac_ge_0_6: number | null;
  /** By pair of compared conditions: as in `0.3|0.8`, or where two share a temperature, `1.5|1.5,min_p=0.1`. */
  pair_accuracy: Record<string, number | null>;
}

/** What `thermoscope analyze --json` prints. */
export interface Report {
  /** The paper's claims, each with its verdict on this study. `panel` is the one whose ranks were used. */
  scorecard: {
    summary: string;
    panel: string | null;
    claims: {
      id: string;
      topic: string;
      says: string;
      note: string | null;
      reported: string;
      found: string;
      value: number | null;
      verdict: "holds" | "qualified" | "weaker" | "fails" | "untested";
      rule: string;
      figure: string;
    }[];
  };
  /** A condition is a model and a sampler. The correlations are among those that are `compared`. */
  conditions: {
    id: string;
    model: string | null;
    dtype: string | null;
    system_prompt?: string;
    raw_prompt?: boolean;
    sampler: Sampler;
    traces: number;
    compared: boolean;
    /** How many texts come apart, of those with a tail, and how many have none. */
    came_apart: number | null;
    without_tail: number;
    /** In tokens. It is null, and so may be its interval's upper end, where more than half of the texts last. */
    half_life: number | null;
    half_life_interval: (number | null)[] | null;
    /** By position, the share of texts that hold together through it. */
    survival: number[];
    /** One minus Self-BLEU between a prompt's samples. */
    diversity: number | null;
    diversity_interval: [number, number] | null;
  }[];
  table1: {
    condition: string;
    temperature: number | null;
    k: number | null;
    positions: number;
    appends: number | null;
  }[];
  /** `condition` and `sample` are null for a branch, a supplied text, or a trace whose sampler changes. */
  traces: {
    prompt_id: string;
    trace_id: string;
    condition: string | null;
    sample: number | null;
    temperature: number;
    features: Record<string, number | null>;
  }[];
  /** By panel, then by feature. */
  correlations: Record<string, Record<string, Correlation>>;
  /** By panel, then by criterion, then by feature: Spearman's ρ across `n` traces with the panel's mean score. */
  ratings: Record<string, Record<string, Record<string, { n: number; rho: number | null }>>>;
}

export interface Study {
  prompts: Prompt[];
  temperatures: number[];
  /** What its sources left out or may have changed, in sentences. */
  caveats: string[];
  /** A prompt's traces, coolest first. */
  traces(promptId: string): Promise<Trace[]>;
  /** A position's head, best first, then the drawn token if it lies outside. The top logit is 0. */
  candidates(step: Step): Promise<{ id: number | null; name: string | null; logit: number; drawn: boolean }[]>;
  report(options?: Options & { k?: number; family?: string; conditions?: string[] }): Promise<Report>;
}

/** Opens a study from a folder, or from its http(s) URL. */
export function openStudy(location: string): Promise<Study>;

/** A position from a whole vocabulary's raw logits, and the id of the token that came next. `k` is the head's size. */
export function stepFromLogits(logits: ArrayLike<number>, id: number, k?: number): Step;

/** Every metric of one position at any temperature, by id. An unknown one is NaN. */
export function measureStep(step: Step, temperature: number, options?: Options): Record<string, number>;

/** Every metric of a trace as it was sampled, by id and then by position. */
export function measureTrace(trace: Trace, options?: Options): Record<string, Float64Array>;

/** Every feature of a trace, by id. An undefined one is NaN. */
export function features(trace: Trace, options?: Options): Record<string, number>;

export const metrics: { id: string; label: string; formula: string; meaning: string }[];
