// A few activations are far larger than the rest, and one byte cannot hold both. So each run of 64 values is turned by
// a Hadamard matrix, which spreads its outliers over the run. The weights are turned alike, which leaves every product
// as it was. The method is from QuaRot (arXiv 2404.00456).

/** The length of the runs in which a row of `columns` values is rotated. */
export function rotationSize(columns: number): number {
  return Math.min(64, columns & -columns);
}

/** Rotates each run of `size` values in place. Doing so twice gives the values back. */
export function rotate<Values extends Float32Array>(values: Values, size: number): Values {
  const run = new Float64Array(size);
  const scale = size ** -0.5;
  for (let start = 0; start < values.length; start += size) {
    for (let i = 0; i < size; i++) run[i] = values[start + i] * scale;
    for (let gap = 1; gap < size; gap *= 2) {
      for (let i = 0; i < size; i = (i + gap + 1) & ~gap) {
        const sum = run[i] + run[i + gap];
        run[i + gap] = run[i] - run[i + gap];
        run[i] = sum;
      }
    }
    values.set(run, start);
  }
  return values;
}

/** The same rotation as a [size, size] matrix. */
export function rotationMatrix(size: number) {
  const identity = new Float32Array(size * size).map((_, i) => Number(i % (size + 1) === 0));
  return rotate(identity, size);
}
