import type { Dtype } from "../card.ts";
import type { DecoderShape } from "./config.ts";
import { blockSizeFor, quantize } from "./quantize.ts";
import { ropeTable } from "./rope.ts";
import { rotate, rotationSize } from "./rotation.ts";
import { readValues, type TensorEntry } from "./safetensors.ts";
import type { StoredTensor, WeightFiles } from "./weight-files.ts";

type Bits = 4 | 8 | 32;
type Part = keyof DecoderShape["architecture"]["weights"];

/**
 * On wasm the runtime repacks the weights at every product. It reads them fastest in panels of this many rows, each of
 * which lies in one stretch of memory.
 */
export const PANEL_ROWS = 64;

/** Some rows of a weight matrix. A matrix too large for one file is stored as several. */
export interface Piece {
  rows: number;
  columns: number;
  bits: Bits;
  values: StoredTensor;
  /** At 8 bits the rows are rotated and have one scale each. At 4 bits each block of a row has one. Floats have none. */
  scales?: StoredTensor;
}
export type Matrix = Piece[];

interface LayerWeights {
  attentionNorm: StoredTensor;
  qkv: Matrix;
  output: Matrix;
  mlpNorm: StoredTensor;
  gateAndUp: Matrix;
  down: Matrix;
}

export interface DecoderWeights {
  embedding: Matrix;
  layers: LayerWeights[];
  finalNorm: StoredTensor;
  head: Matrix;
  cos: StoredTensor;
  sin: StoredTensor;
}

/** Rows `start` to `end` of some matrices that stand one above the other. */
async function readRows(stack: TensorEntry[], start: number, end: number): Promise<Float32Array> {
  const columns = stack[0].shape[1];
  const values = new Float32Array((end - start) * columns);
  let first = 0;
  for (const tensor of stack) {
    const from = Math.max(start, first);
    const to = Math.min(end, first + tensor.shape[0]);
    if (from < to) {
      values.set(await readValues(tensor, (from - first) * columns, (to - from) * columns), (from - start) * columns);
    }
    first += tensor.shape[0];
  }
  return values;
}

async function storePiece(files: WeightFiles, values: Float32Array, columns: number, bits: Bits): Promise<Piece> {
  const rows = values.length / columns;
  if (bits === 32) return { rows, columns, bits, values: await files.add(values, [rows, columns]) };
  const block = bits === 8 ? columns : blockSizeFor(columns);
  const { codes, scales } = quantize(bits === 8 ? rotate(values, rotationSize(columns)) : values, bits, block);
  return {
    rows,
    columns,
    bits,
    values: await files.add(codes, [rows, (columns * bits) / 8]),
    scales: await files.add(scales, [rows, columns / block]),
  };
}

/** Quantizes a checkpoint into `files`, and reports how many of its bytes each step used up. */
export async function convertWeights(
  shape: DecoderShape,
  tensors: TensorEntry[],
  dtype: Dtype,
  files: WeightFiles,
  advance: (bytes: number) => void,
): Promise<DecoderWeights> {
  const { hidden, intermediate, vocabulary, headSize } = shape;
  const [queries, keys] = [shape.heads * headSize, shape.keyHeads * headSize];
  const byName = new Map(tensors.map((tensor) => [tensor.name, tensor]));
  const layerBits = ({ q4: 4, q8: 8, fp32: 32 } as const)[dtype];
  // Errors in the head land in the logits undamped, and the embedding is often the same matrix.
  const headBits = dtype === "fp32" ? 32 : 8;

  function find(part: Part, layer: number, ...dims: number[]): TensorEntry {
    const name = `${shape.architecture.weights[part].replace("#", `${layer}`)}.weight`;
    const tensor = byName.get(name);
    if (!tensor) throw new Error(`the weights lack ${name}`);
    if (`${tensor.shape}` !== `${dims}`) {
      throw new Error(`${tensor.name} has the shape [${tensor.shape}], but config.json implies [${dims}]`);
    }
    return tensor;
  }

  async function norm(part: Part, layer = 0): Promise<StoredTensor> {
    return files.add(await readValues(find(part, layer, hidden), 0, hidden), [hidden]);
  }

  async function matrix(bits: Bits, ...stack: TensorEntry[]): Promise<Matrix> {
    const columns = stack[0].shape[1];
    const rows = stack.reduce((sum, tensor) => sum + tensor.shape[0], 0);
    const mostRows = Math.floor(files.maxBytes / ((columns * bits) / 8));
    const step = mostRows - (mostRows % PANEL_ROWS) || mostRows;
    const pieces: Matrix = [];
    for (let start = 0; start < rows; start += step) {
      pieces.push(await storePiece(files, await readRows(stack, start, Math.min(rows, start + step)), columns, bits));
    }
    for (const tensor of stack) advance(tensor.bytes);
    return pieces;
  }

  const rotary = [shape.context, headSize / 2];
  const cos = await files.add(ropeTable(shape, Math.cos), rotary);
  const sin = await files.add(ropeTable(shape, Math.sin), rotary);
  const embedding = await matrix(headBits, find("embedding", 0, vocabulary, hidden));
  const layers: LayerWeights[] = [];
  for (let i = 0; i < shape.layers; i++) {
    const project = (part: Part, rows: number) => find(part, i, rows, hidden);
    layers.push({
      attentionNorm: await norm("attentionNorm", i),
      qkv: await matrix(layerBits, project("query", queries), project("key", keys), project("value", keys)),
      output: await matrix(layerBits, find("output", i, hidden, queries)),
      mlpNorm: await norm("mlpNorm", i),
      gateAndUp: await matrix(layerBits, project("gate", intermediate), project("up", intermediate)),
      down: await matrix(layerBits, find("down", i, hidden, intermediate)),
    });
  }
  const head = shape.tied ? embedding : await matrix(headBits, find("head", 0, vocabulary, hidden));
  return { embedding, layers, finalNorm: await norm("finalNorm"), head, cos, sin };
}
