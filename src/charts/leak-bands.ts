import { pairs, range } from "d3";
import type { Reading } from "../metrics/inspection.ts";
import type { Candidate } from "../trace/candidates.ts";
import { count } from "../util/format.ts";
import { candidateLabel } from "./labels.ts";

/** Past this rank a token is thinner than a line, so tokens are drawn in groups. */
const SINGLE_TOKENS = 40;
const GROUP_ENDS = [100, 1000, 10_000];

/** A cut through both bars: the share of p and the share of q that lie to its left. */
export type BandEdge = [p: number, q: number];

/** The tokens ranked after `after`, up to and including `last`. */
export interface Band {
  after: number;
  last: number;
  label: string;
}

export function findBandEdge({ kernel }: Reading, rank: number): BandEdge {
  return [1 - kernel.p.beyond(rank), 1 - kernel.q.beyond(rank)];
}

/** Bands that cover every token in scope once, with edges where the plausible set, the head and a truncation end. */
export function buildBands({ step, tokens, width, kernel }: Reading, candidates: Candidate[]): Band[] {
  const head = step.head.length;
  const edges = new Set([
    ...range(Math.min(SINGLE_TOKENS, head) + 1),
    ...GROUP_ENDS,
    head,
    width,
    kernel.q.kept,
    tokens,
  ]);
  return pairs([...edges].filter((edge) => edge <= tokens).sort((a, b) => a - b)).map(([after, last]) => {
    const single = last === after + 1 && (last <= head || tokens === candidates.length) && candidates[after];
    return { after, last, label: single ? candidateLabel(single) : `ranks ${count(after + 1)}–${count(last)}` };
  });
}
