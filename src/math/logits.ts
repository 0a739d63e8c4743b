/** Logits are kept as depths: whole 64ths of a nat below the position's top logit. */
export const GRID = 64;

/** The depth of `logit`, within 1/128 of a nat. */
export function toDepth(logit: number, top: number): number {
  return Math.round((top - logit) * GRID);
}

/** Only differences between logits matter, so the top one is given as 0. */
export const toLogit = (depth: number) => 0 - depth / GRID;

/** Every rank past the head, in buckets whose tokens count as equal. */
export interface Tail {
  depths: Int32Array;
  counts: Int32Array;
}

/** What is kept of one position's logits: the top ones, the rest in buckets, and those of the token that came next. */
export interface RecordedLogits {
  /** That token's depth, or null where the source hid its logit. */
  depth: number | null;
  /** Its true rank, from 1. Null where all that is known is that it lies past the head. */
  rank: number | null;
  /** The depths of the top candidates, from 0 upwards. An appended token is not among them. */
  head: Int32Array;
  tail?: Tail;
}

/** Whether the drawn token lies outside the head. */
export function isAppend(step: RecordedLogits): boolean {
  return step.rank === null || step.rank > step.head.length;
}
