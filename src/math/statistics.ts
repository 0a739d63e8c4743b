import { isKnown, mean } from "./aggregates.ts";
import { bootstrapMean, type Estimate } from "./bootstrap.ts";

/** A value's fractional rank, less the mean rank. */
function centredRank(values: number[], value: number): number {
  let sum = 0;
  for (const other of values) sum += other < value ? 0.5 : other > value ? -0.5 : 0;
  return sum;
}

/** Ranks from 1; equal values share the mean of their places. */
export function fractionalRanks(values: number[]): number[] {
  return values.map((value) => centredRank(values, value) + (values.length + 1) / 2);
}

/** Spearman's ρ, or NaN where either side is constant or lacks a value. */
function spearman(a: number[], b: number[]): number {
  let [xy, xx, yy] = [0, 0, 0];
  for (let i = 0; i < a.length; i++) {
    if (Number.isNaN(a[i] + b[i])) return Number.NaN;
    const x = centredRank(a, a[i]);
    const y = centredRank(b, b[i]);
    xy += x * y;
    xx += x * x;
    yy += y * y;
  }
  return xy / Math.sqrt(xx * yy);
}

/** Rounds to nine decimals and then to float32, so that rounding noise breaks no tie. */
export function forRanking(value: number): number {
  return Math.fround(Math.round(value * 1e9) / 1e9);
}

const meanOrNull = (values: number[]) => (values.length ? mean(values) : null);

/** A row for each prompt, and in it a value for each condition. NaN is unknown. */
export type Rows = number[][];

/** Of two conditions: 1 where the lower value has the better rank, a half for a tied value, and NaN for a tied rank. */
export function pairScore(values: number[], ranks: number[], i: number, j: number): number {
  const preferred = Math.sign(ranks[i] - ranks[j]) || Number.NaN;
  return (1 + Math.sign(values[i] - values[j]) * preferred) / 2;
}

/** Within-prompt ρ, averaged, and each prompt's own. Positive means that a higher value goes with a worse rank. */
export function correlate(raw: Rows, ranks: Rows, conditions: (string | number)[]) {
  const values = raw.map((row) => row.map(forRanking));
  const whole = [...values.keys()].filter((p) => values[p].every(isKnown) && ranks[p].every(isKnown));
  const byPrompt = values.map((row, p) => spearman(row, ranks[p]));
  const rhos = byPrompt.filter(isKnown);
  const accuracy = (i: number, j: number) =>
    meanOrNull(whole.map((p) => pairScore(values[p], ranks[p], i, j)).filter(isKnown));
  const pairs = conditions.flatMap((low, i) =>
    conditions.slice(i + 1).map((high, d) => [`${low}|${high}`, accuracy(i, i + 1 + d)] as const),
  );
  let estimate: Estimate | undefined;
  return {
    n: rhos.length,
    rho: meanOrNull(rhos),
    /** It costs far more than the rest, so it is computed only when it is read. */
    get rho_interval() {
      estimate ??= bootstrapMean(rhos);
      return estimate.interval;
    },
    frac_ge_0_6: meanOrNull(rhos.map((rho) => Number(Math.abs(rho) >= 0.6))),
    /** By pair of conditions, as in `0.3|0.8`. */
    pair_accuracy: Object.fromEntries(pairs),
    byPrompt,
  };
}
