export function logSoftmax(logits: ArrayLike<number>, temperature = 1): Float64Array {
  const scaled = Float64Array.from(logits, (z) => z / temperature);
  const top = scaled.reduce((a, b) => Math.max(a, b));
  const logTotal = top + Math.log(scaled.reduce((sum, z) => sum + Math.exp(z - top), 0));
  return scaled.map((z) => z - logTotal);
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
