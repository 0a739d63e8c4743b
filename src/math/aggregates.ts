import { selectPlaces } from "./quickselect.ts";

export const isKnown = (value: number) => !Number.isNaN(value);

/** Interpolates linearly, as NumPy does by default. Only the two values around it need be in their sorted places. */
export function percentile(sorted: Float64Array, share: number): number {
  const place = (sorted.length - 1) * share;
  const below = Math.floor(place);
  return sorted[below] + (place - below) * (sorted[Math.ceil(place)] - sorted[below]);
}

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

/** The known values of a column, in its own memory, and in such an order that `percentile` is right at these shares. */
export function knownPercentiles(column: Float64Array, shares: number[]): Float64Array {
  let count = 0;
  for (let i = 0; i < column.length; i++) if (!Number.isNaN(column[i])) column[count++] = column[i];
  const known = count < column.length ? column.subarray(0, count) : column;
  const places = [];
  for (const share of shares) places.push(Math.floor((count - 1) * share), Math.ceil((count - 1) * share));
  selectPlaces(known, places);
  return known;
}

const PERCENTILES = [0.1, 0.5, 0.9];

/** Of a column's known values. Where there are none, no aggregate is finite. It reorders the column. */
export function computeAggregates(column: Float64Array) {
  const known = knownPercentiles(column, PERCENTILES);
  let sum = 0;
  let min = Number.POSITIVE_INFINITY;
  let max = Number.NEGATIVE_INFINITY;
  for (let i = 0; i < known.length; i++) {
    const value = known[i];
    sum += value;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return {
    mean: sum / known.length,
    median: percentile(known, 0.5),
    p10: percentile(known, 0.1),
    p90: percentile(known, 0.9),
    max,
    min,
  };
}
export type Aggregates = ReturnType<typeof computeAggregates>;
