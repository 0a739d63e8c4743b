import { readValues, type TensorEntry } from "./safetensors.ts";

/** A matrix of a checkpoint, as [outputs, inputs]. It is read in parts, since it may not fit in memory as floats. */
export interface SourceMatrix {
  rows: number;
  columns: number;
  readRows(start: number, end: number): Promise<Float32Array>;
}

/** How many rows are read at a time, to compare two matrices. */
const COMPARED_ROWS = 4096;

/** A checkpoint's tensors by name, each checked against the shape that its config implies. */
export class SourceWeights {
  /** Those that were asked for. The rest are buffers, such as GPT-2's causal masks, which transformers ignores too. */
  readonly used = new Set<TensorEntry>();
  private readonly byName: Map<string, TensorEntry>;

  constructor(
    tensors: TensorEntry[],
    private readonly optionalPrefix = "",
  ) {
    this.byName = new Map(tensors.map((tensor) => [tensor.name, tensor]));
  }

  private lookUp(name: string): TensorEntry | undefined {
    return this.byName.get(name) ?? this.byName.get(this.optionalPrefix + name);
  }

  private find(name: string, dims: number[]): TensorEntry {
    const tensor = this.lookUp(name);
    if (!tensor) throw new Error(`the weights lack ${name}`);
    if (`${tensor.shape}` !== `${dims}`) {
      throw new Error(`${tensor.name} has the shape [${tensor.shape}], but config.json implies [${dims}]`);
    }
    this.used.add(tensor);
    return tensor;
  }

  readVector(name: string, length: number): Promise<Float32Array> {
    return readValues(this.find(name, [length]), 0, length);
  }

  openMatrix(name: string, rows: number, columns: number, isTransposed = false): SourceMatrix {
    const tensor = this.find(name, isTransposed ? [columns, rows] : [rows, columns]);
    async function readRows(start: number, end: number) {
      if (!isTransposed) return readValues(tensor, start * columns, (end - start) * columns);
      const stored = await readValues(tensor, 0, rows * columns);
      const values = new Float32Array((end - start) * columns);
      for (let column = 0; column < columns; column++) {
        for (let row = start; row < end; row++) values[(row - start) * columns + column] = stored[column * rows + row];
      }
      return values;
    }
    return { rows, columns, readRows };
  }

  /** A checkpoint may hold a copy of a tied matrix. If that differs, transformers 4 ignores it and transformers 5 uses it. */
  async checkTiedCopy(name: string, { rows, columns, readRows }: SourceMatrix): Promise<void> {
    const copy = this.lookUp(name);
    for (let start = 0; copy && start < rows; start += COMPARED_ROWS) {
      const original = await readRows(start, Math.min(rows, start + COMPARED_ROWS));
      const values = await readValues(copy, start * columns, original.length);
      if (values.some((value, i) => value !== original[i])) {
        throw new Error(`tie_word_embeddings is true, but ${name} differs from the embedding; set it to false`);
      }
    }
  }
}

/** Some matrices that stand one above the other. */
export function stackMatrices(stack: SourceMatrix[]): SourceMatrix {
  const { columns } = stack[0];
  async function readRows(start: number, end: number) {
    const values = new Float32Array((end - start) * columns);
    let first = 0;
    for (const matrix of stack) {
      const from = Math.max(start, first);
      const to = Math.min(end, first + matrix.rows);
      if (from < to) values.set(await matrix.readRows(from - first, to - first), (from - start) * columns);
      first += matrix.rows;
    }
    return values;
  }
  return { rows: stack.reduce((sum, { rows }) => sum + rows, 0), columns, readRows };
}
