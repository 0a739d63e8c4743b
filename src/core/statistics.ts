import { mean } from "./features.ts";

/** Ranks from 1; equal values share the mean of their places. */
export function fractionalRanks(values: number[]): number[] {
  return values.map((value) => {
    let rank = 0.5;
    for (const other of values) rank += other < value ? 1 : other === value ? 0.5 : 0;
    return rank;
  });
}

/** Spearman's ρ, or NaN where either side is constant. */
export function spearman(a: number[], b: number[]): number {
  const centre = (a.length + 1) / 2;
  const [x, y] = [a, b].map((values) => fractionalRanks(values).map((rank) => rank - centre));
  const dot = (u: number[], v: number[]) => u.reduce((sum, value, i) => sum + value * v[i], 0);
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}

/** Rounds to nine decimals and then to float32, so that rounding noise breaks no tie. */
export function forRanking(value: number): number {
  return Math.fround(Math.round(value * 1e9) / 1e9);
}

/** One prompt: a feature's values and a panel's ranks, both by temperature. */
export interface Comparison {
  values: number[];
  ranks: number[];
}

export interface Correlation {
  n: number;
  rho: number | null;
  frac_ge_0_6: number | null;
  /** By pair of temperatures, as in `0.3|0.8`. */
  pair_accuracy: Record<string, number | null>;
}

const meanOrNull = (values: number[]) => (values.length ? mean(values) : null);

/** How often the lower value has the better rank, where the panel prefers one. A tied feature scores a half. */
function pairAccuracy(prompts: Comparison[], i: number, j: number): number | null {
  const decided = prompts.filter(({ ranks }) => ranks[i] !== ranks[j]);
  return meanOrNull(
    decided.map(({ values, ranks }) => (1 + Math.sign(values[i] - values[j]) * Math.sign(ranks[i] - ranks[j])) / 2),
  );
}

/** Within-prompt ρ, averaged. Positive means that a higher value goes with a worse rank. */
export function correlate(comparisons: Comparison[], temperatures: number[]): Correlation {
  const prompts = comparisons
    .filter(({ values }) => !values.some(Number.isNaN))
    .map(({ values, ranks }) => ({ values: values.map(forRanking), ranks }));
  const rhos = prompts.map(({ values, ranks }) => spearman(values, ranks)).filter((rho) => !Number.isNaN(rho));
  const pairs = temperatures.flatMap((low, i) =>
    temperatures.slice(i + 1).map((high, d) => [`${low}|${high}`, pairAccuracy(prompts, i, i + 1 + d)]),
  );
  return {
    n: rhos.length,
    rho: meanOrNull(rhos),
    frac_ge_0_6: meanOrNull(rhos.map((rho) => Number(Math.abs(rho) >= 0.6))),
    pair_accuracy: Object.fromEntries(pairs),
  };
}
