// Lists of small whole numbers as unsigned LEB128. In Parquet these take a quarter less room than lists of integers.

export function pack(values: ArrayLike<number>): Uint8Array {
  const bytes: number[] = [];
  for (let i = 0; i < values.length; i++) {
    let rest = values[i];
    for (; rest > 127; rest >>>= 7) bytes.push((rest & 127) | 128);
    bytes.push(rest);
  }
  return new Uint8Array(bytes);
}

/** Ascending values as the gaps between them, the first from `start`. */
export function packGaps(values: Int32Array, start = 0): Uint8Array {
  return pack(values.map((value, i) => value - (i ? values[i - 1] : start)));
}

/** Unpacks many lists into shared blocks, since a buffer for each would cost more than the decoding. */
export class Unpacker {
  private block = new Int32Array(0);
  private used = 0;

  values(bytes: Uint8Array): Int32Array {
    if (this.used + bytes.length > this.block.length) {
      this.block = new Int32Array(Math.max(bytes.length, 1 << 16));
      this.used = 0;
    }
    const { block, used: start } = this;
    let value = 0;
    let shift = 0;
    for (let i = 0; i < bytes.length; i++) {
      value |= (bytes[i] & 127) << shift;
      shift += 7;
      if (bytes[i] < 128) {
        block[this.used++] = value;
        value = shift = 0;
      }
    }
    return block.subarray(start, this.used);
  }

  gaps(bytes: Uint8Array, start = 0): Int32Array {
    const values = this.values(bytes);
    for (let i = 0; i < values.length; i++) values[i] += i ? values[i - 1] : start;
    return values;
  }
}
