/** Makes a function that ranks `values` as if each stood `counts` times. It sorts once, for a bootstrap's many calls. */
function prepareRanks(values: number[]): (counts: Float64Array, total: number) => Float64Array {
  const order = Int32Array.from(values.keys()).sort((a, b) => values[a] - values[b]);
  const sorted = Float64Array.from(order, (i) => values[i]);
  const centredRanks = new Float64Array(values.length);
  return (counts, total) => {
    for (let start = 0, end = 0, below = 0; start < order.length; start = end) {
      let tied = 0;
      do tied += counts[order[end++]];
      while (end < order.length && sorted[end] === sorted[start]);
      for (let i = start; i < end; i++) centredRanks[order[i]] = below + (tied - total) / 2;
      below += tied;
    }
    return centredRanks;
  };
}

/** Makes a function that gives Spearman's ρ with each pair of known values standing `counts` times. NaN for a constant. */
export function prepareSpearman(a: number[], b: number[]): (counts: Float64Array) => number {
  const [rankA, rankB] = [a, b].map(prepareRanks);
  return (counts) => {
    let [total, xy, xx, yy] = [0, 0, 0, 0];
    for (let i = 0; i < counts.length; i++) total += counts[i];
    const [x, y] = [rankA(counts, total), rankB(counts, total)];
    for (let i = 0; i < counts.length; i++) {
      xy += counts[i] * x[i] * y[i];
      xx += counts[i] * x[i] * x[i];
      yy += counts[i] * y[i] * y[i];
    }
    return xy / Math.sqrt(xx * yy);
  };
}
