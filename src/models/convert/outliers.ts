// GPT-2's last norm multiplies a few of its outputs by 10 or more. They dwarf the rest even when rotated, and magnify the
// rounding of the head's weights. So they alone are multiplied in floats. The method is from LLM.int8() (arXiv 2208.07339).
import type { SourceMatrix } from "./source-weights.ts";

/** The `count` columns to which a norm gives the largest gains. */
export function findOutlierColumns(gains: Float32Array, count: number): number[] {
  return [...gains.keys()].sort((a, b) => Math.abs(gains[b]) - Math.abs(gains[a])).slice(0, count);
}

export function pickColumns({ rows, columns, readRows }: SourceMatrix, picked: number[]): SourceMatrix {
  const width = picked.length;
  async function readPicked(start: number, end: number) {
    const whole = await readRows(start, end);
    return new Float32Array((end - start) * width).map(
      (_, i) => whole[Math.floor(i / width) * columns + picked[i % width]],
    );
  }
  return { rows, columns: width, readRows: readPicked };
}
