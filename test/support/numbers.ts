export function logSoftmax(logits: ArrayLike<number>, temperature = 1): Float64Array {
  // Plain loops, since this runs thousands of times over a whole vocabulary.
  const scaled = new Float64Array(logits);
  let [top, total] = [Number.NEGATIVE_INFINITY, 0];
  for (let i = 0; i < scaled.length; i++) scaled[i] /= temperature;
  for (let i = 0; i < scaled.length; i++) top = Math.max(top, scaled[i]);
  for (let i = 0; i < scaled.length; i++) total += Math.exp(scaled[i] - top);
  const logTotal = top + Math.log(total);
  for (let i = 0; i < scaled.length; i++) scaled[i] -= logTotal;
  return scaled;
}

export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>): number {
  if (a.length !== b.length || a.length === 0) throw new Error(`lengths ${a.length} and ${b.length}`);
  return Float64Array.from(a, (value, i) => Math.abs(value - b[i])).reduce((x, y) => Math.max(x, y));
}

/** Leakage over a list of descending logits, written as plainly as the definition. */
export function exactLeakage(sorted: ArrayLike<number>, temperature: number, alpha: number): number {
  const [p, q] = [logSoftmax(sorted), logSoftmax(sorted, temperature)];
  let [massP, massQ] = [0, 0];
  for (let i = 0; massP < alpha - 1e-9; i++) {
    massP += Math.exp(p[i]);
    massQ += Math.exp(q[i]);
  }
  return 1 - massQ;
}
