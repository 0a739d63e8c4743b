import { appendFile } from "node:fs/promises";
import { join } from "node:path";

/** Static hosts commonly refuse files of 100 MB. */
export const MAX_FILE_BYTES = 95_000_000;

/** Tensors start on a cache line, since ONNX Runtime maps them in place. */
const ALIGNMENT = 64;

/** A tensor in a weight file, as an ONNX graph refers to it. */
export interface StoredTensor {
  type: "float" | "uint8";
  dims: number[];
  file: string;
  offset: number;
  length: number;
}

/** Appends tensors to `weights-N.bin`, starting a new file where one would grow too large. */
export class WeightFiles {
  private index = 0;
  private size = 0;

  constructor(
    private readonly folder: string,
    readonly maxBytes: number,
  ) {}

  async add(values: Float32Array | Uint8Array, dims: number[]): Promise<StoredTensor> {
    const length = values.byteLength;
    const padding = new Uint8Array(-length & (ALIGNMENT - 1));
    if (this.size > 0 && this.size + length > this.maxBytes) {
      this.index++;
      this.size = 0;
    }
    const file = `weights-${this.index}.bin`;
    const offset = this.size;
    await appendFile(join(this.folder, file), new Uint8Array(values.buffer, values.byteOffset, length));
    if (padding.length) await appendFile(join(this.folder, file), padding);
    this.size += length + padding.length;
    return { type: values instanceof Float32Array ? "float" : "uint8", dims, file, offset, length };
  }
}
