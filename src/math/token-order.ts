// What a cut asks about a position's logits. It is answered exactly while the raw logits are at hand, and later from
// what a study kept of them.
import { type LogitLevels, SLACK, Softmax } from "./distribution.ts";
import type { Histogram } from "./histogram.ts";
import { GRID } from "./logits.ts";

export interface TokenOrder {
  tokens: number;
  /** The number of tokens whose logit is at most `gap` below the top one. */
  countWithin(gap: number): number;
  /** The fewest top tokens that hold `share` of softmax(z/T), taken over the top `among`. */
  countHolding(share: number, temperature: number, among: number): number;
  /** The standard deviation of the logits. */
  deviation(): number;
}

/** From logits on the grid, where the tokens of one bucket of the tail count as equal. */
export function rankLevels(distribution: LogitLevels): TokenOrder {
  const { tokens } = distribution;
  return {
    tokens,
    countWithin(gap) {
      const { depths, above, length } = distribution;
      let near = 0;
      while (near < length && depths[near] <= gap * GRID) near++;
      return above[near];
    },
    countHolding: (share, temperature, among) => new Softmax(distribution).computeAt(temperature, among).width(share),
    deviation() {
      let [sum, squares] = [0, 0];
      for (let level = 0; level < distribution.length; level++) {
        const depth = distribution.depths[level];
        sum += distribution.count(level) * depth;
        squares += distribution.count(level) * depth * depth;
      }
      return Math.sqrt(squares / tokens - (sum / tokens) ** 2) / GRID;
    },
  };
}

/** From a whole vocabulary's unrounded logits. Only the bins in which a cut falls are sorted. */
export function rankLogits(histogram: Histogram): TokenOrder {
  const { logits, top, counts, bins } = histogram;
  const tokens = logits.length;
  return {
    tokens,
    countWithin(gap) {
      let near = 0;
      for (let i = 0; i < tokens; i++) if (top - logits[i] <= gap) near++;
      return near;
    },
    countHolding(share, temperature, among) {
      const weigh = (token: number) => Math.exp((logits[token] - top) / temperature);
      let [last, aboveLast] = [0, 0];
      while (aboveLast + counts[last] < among) aboveLast += counts[last++];
      const weights = new Float64Array(last + 1);
      for (let token = 0; token < tokens; token++) if (bins[token] < last) weights[bins[token]] += weigh(token);
      for (const token of histogram.members(last).slice(0, among - aboveLast)) weights[last] += weigh(token);

      let needed = (share - SLACK) * weights.reduce((sum, weight) => sum + weight);
      let [bin, kept] = [0, 0];
      for (; bin < last && weights[bin] < needed; bin++) {
        needed -= weights[bin];
        kept += counts[bin];
      }
      for (const token of histogram.members(bin)) {
        kept++;
        needed -= weigh(token);
        if (needed <= 0) break;
      }
      return kept;
    },
    deviation() {
      let [sum, squares] = [0, 0];
      for (let i = 0; i < tokens; i++) {
        const gap = top - logits[i];
        sum += gap;
        squares += gap * gap;
      }
      return Math.sqrt(squares / tokens - (sum / tokens) ** 2);
    },
  };
}
