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

export interface BandEdges {
  left: BandEdge;
  right: BandEdge;
}

/** The tokens ranked after `after`, up to and including `last`. */
export interface Band extends BandEdges {
  after: number;
  last: number;
}

export function findBandEdge({ kernel }: Reading, rank: number): BandEdge {
  return [1 - kernel.p.beyond(rank), 1 - kernel.q.beyond(rank)];
}

/** Bands that cover every token in scope once, with edges where the plausible set, the head and a truncation end. */
export function listBands({ step, tokens, width, kernel }: Reading, findEdge: (rank: number) => BandEdge): Band[] {
  const head = step.head.length;
  const ranks = new Set([
    ...range(Math.min(SINGLE_TOKENS, head) + 1),
    ...GROUP_ENDS,
    head,
    width,
    kernel.q.kept,
    tokens,
  ]);
  const ends = [...ranks].filter((rank) => rank <= tokens).sort((a, b) => a - b);
  const edges = ends.map(findEdge);
  return pairs(ends).map(([after, last], i) => ({ after, last, left: edges[i], right: edges[i + 1] }));
}

export function nameBand({ after, last }: Band, { step, tokens }: Reading, candidates: Candidate[]): string {
  const single = last === after + 1 && (last <= step.head.length || tokens === candidates.length) && candidates[after];
  return single ? candidateLabel(single) : `ranks ${count(after + 1)}–${count(last)}`;
}
