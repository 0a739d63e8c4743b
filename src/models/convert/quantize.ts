/** Models this wide spend most of their time in the products, and bear the coarser blocks. */
const WIDE = 2048;

/** How many weights share a scale. Smaller blocks follow the weights more closely; larger ones multiply faster. */
export function blockSizeFor(columns: number): number {
  const size = [columns >= WIDE ? 128 : 64, 64, 32, 16].find((candidate) => columns % candidate === 0);
  if (!size) throw new Error(`a matrix has ${columns} columns, which is no multiple of 16; use --dtype fp32`);
  return size;
}

/**
 * Round-to-nearest in the layout of ONNX Runtime's MatMulNBits: value = (code − 2^(bits−1)) × the block's scale, with
 * two 4-bit codes in a byte, the first in the low half. The scale's sign puts a block's largest weight on the
 * longer, negative side of the range.
 */
export function quantize(
  values: Float32Array,
  bits: 4 | 8,
  block: number,
): { codes: Uint8Array; scales: Float32Array } {
  const zero = 1 << (bits - 1);
  const top = 2 * zero - 1;
  const codes = new Uint8Array((values.length * bits) / 8);
  const scales = new Float32Array(values.length / block);
  for (let b = 0; b < scales.length; b++) {
    const start = b * block;
    let low = 0;
    let high = 0;
    for (let i = start; i < start + block; i++) {
      const value = values[i];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    scales[b] = (high > -low ? high : low) / -zero;
    const inverse = scales[b] ? 1 / scales[b] : 0;
    for (let i = start; i < start + block; i++) {
      const code = Math.min(top, (values[i] * inverse + zero + 0.5) | 0);
      if (bits === 8) codes[i] = code;
      else codes[i >> 1] |= code << (4 * (i & 1));
    }
  }
  return { codes, scales };
}
