// Lists of small whole numbers as unsigned LEB128. In Parquet these take a quarter less room than lists of integers.

let scratch = new Uint8Array(0);

/** Each value plus `offset`, and less the one before it masked with `carry`. */
function packed(values: Int32Array, offset: number, first: number, carry: number): Uint8Array {
  if (scratch.length < 5 * values.length) scratch = new Uint8Array(10 * values.length);
  let length = 0;
  let before = first;
  for (let i = 0; i < values.length; i++) {
    let rest = values[i] + offset - before;
    before = values[i] & carry;
    for (; rest > 127; rest >>>= 7) scratch[length++] = (rest & 127) | 128;
    scratch[length++] = rest;
  }
  return scratch.slice(0, length);
}

export const pack = (values: Int32Array, offset = 0) => packed(values, offset, 0, 0);

/** Ascending values as the gaps between them, the first from `start`. */
export const packGaps = (values: Int32Array, start = 0) => packed(values, 0, start, -1);

/** Unpacks many lists into shared blocks, since a buffer for each would cost more than the decoding. */
export class Unpacker {
  private block = new Int32Array(0);
  private used = 0;

  values(bytes: Uint8Array): Int32Array {
    return this.unpack(bytes, 0, 0);
  }

  gaps(bytes: Uint8Array, start = 0): Int32Array {
    return this.unpack(bytes, start, -1);
  }

  /** Each value starts from the one before it, masked with `carry`. */
  private unpack(bytes: Uint8Array, first: number, carry: number): Int32Array {
    const { length } = bytes;
    if (this.used + length > this.block.length) {
      this.block = new Int32Array(Math.max(length, 1 << 16));
      this.used = 0;
    }
    const { block, used: start } = this;
    let end = start;
    let value = first;
    for (let i = 0; i < length; ) {
      let byte = bytes[i++];
      value = (value + (byte & 127)) | 0;
      for (let shift = 7; byte > 127; shift += 7) {
        byte = bytes[i++];
        value = (value + ((byte & 127) << shift)) | 0;
      }
      block[end++] = value;
      value &= carry;
    }
    this.used = end;
    return block.subarray(start, end);
  }
}
