import { sum } from "d3-array";
import type { Dtype } from "../card.ts";
import type { Projection } from "./architectures/architecture.ts";
import { type DecoderShape, listQkvWidths } from "./config.ts";
import { findOutlierColumns, pickColumns } from "./outliers.ts";
import { blockSizeFor, quantize } from "./quantize.ts";
import { ropeTable } from "./rope.ts";
import { rotate, rotationSize } from "./rotation.ts";
import { type SourceMatrix, type SourceWeights, stackMatrices } from "./source-weights.ts";
import type { StoredTensor, WeightFiles } from "./weight-files.ts";

type Bits = 4 | 8 | 32;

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

export interface Linear {
  matrix: Matrix;
  bias?: StoredTensor;
}

/** The gain, and then a LayerNorm's bias. */
export type Norm = StoredTensor[];

export interface LayerWeights extends Record<Projection, Linear> {
  attentionNorm: Norm;
  /** Of the queries and of the keys. */
  headNorms?: Norm[];
  mlpNorm: Norm;
}

export interface DecoderWeights {
  /** The tables of cosines and of sines, or none where positions are learned. */
  rotary: StoredTensor[];
  embedding: Matrix;
  positions?: Matrix;
  layers: LayerWeights[];
  finalNorm: Norm;
  head: Matrix;
  /** Some columns of the head again, in floats. */
  outliers?: { columns: number[]; matrix: Matrix };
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

async function storeMatrix(files: WeightFiles, { rows, columns, readRows }: SourceMatrix, bits: Bits): Promise<Matrix> {
  const mostRows = Math.floor(files.maxBytes / ((columns * bits) / 8));
  const step = mostRows - (mostRows % PANEL_ROWS) || mostRows;
  const pieces: Matrix = [];
  for (let start = 0; start < rows; start += step) {
    pieces.push(await storePiece(files, await readRows(start, Math.min(rows, start + step)), columns, bits));
  }
  return pieces;
}

/** Quantizes a checkpoint into `files`, and calls `advance` after each matrix. */
export async function convertWeights(
  shape: DecoderShape,
  source: SourceWeights,
  dtype: Dtype,
  files: WeightFiles,
  advance: () => void,
): Promise<DecoderWeights> {
  const { architecture, hidden, intermediate, vocabulary, headSize } = shape;
  const names = architecture.weights;
  const qkvWidths = listQkvWidths(shape);
  const layerBits = ({ q4: 4, q8: 8, fp32: 32 } as const)[dtype];
  // Errors in the head land in the logits undamped, and the embedding is often the same matrix.
  const headBits = dtype === "fp32" ? 32 : 8;

  async function matrix(original: SourceMatrix, bits: Bits): Promise<Matrix> {
    const stored = await storeMatrix(files, original, bits);
    advance();
    return stored;
  }

  async function norm(module: string, width = hidden): Promise<Norm> {
    const stored: Norm = [];
    for (const part of architecture.norm === "layer" ? ["weight", "bias"] : ["weight"]) {
      stored.push(await files.add(await source.readVector(`${module}.${part}`, width), [width]));
    }
    return stored;
  }

  async function convertLayer(index: number): Promise<LayerWeights> {
    const inLayer = (module: string) => module.replace("#", `${index}`);
    /** `widths` holds the outputs of each of the projection's modules, which become one product. */
    async function project(projection: Projection, widths: number[], columns: number): Promise<Linear> {
      const modules = names[projection].map(inLayer);
      const stack = modules.map((name, i) =>
        source.openMatrix(`${name}.weight`, widths[i], columns, architecture.transposed),
      );
      const stored = await matrix(stackMatrices(stack), layerBits);
      if (!shape.biases.includes(projection)) return { matrix: stored };
      const biases = await Promise.all(modules.map(async (name, i) => source.readVector(`${name}.bias`, widths[i])));
      const bias = Float32Array.from(biases.flatMap((values) => [...values]));
      return { matrix: stored, bias: await files.add(bias, [bias.length]) };
    }
    const { headNorms } = names;
    return {
      attentionNorm: await norm(inLayer(names.attentionNorm)),
      qkv: await project("qkv", names.qkv.length === 1 ? [sum(qkvWidths)] : qkvWidths, hidden),
      headNorms: headNorms && [
        await norm(inLayer(headNorms[0]), headSize),
        await norm(inLayer(headNorms[1]), headSize),
      ],
      output: await project("output", [hidden], qkvWidths[0]),
      mlpNorm: await norm(inLayer(names.mlpNorm)),
      up: await project("up", [intermediate, intermediate], hidden),
      down: await project("down", [hidden], intermediate),
    };
  }

  async function keepOutliers(head: SourceMatrix): Promise<DecoderWeights["outliers"]> {
    if (!architecture.headOutliers || headBits === 32) return undefined;
    const gains = await source.readVector(`${names.finalNorm}.weight`, hidden);
    const columns = findOutlierColumns(gains, architecture.headOutliers);
    return { columns, matrix: await matrix(pickColumns(head, columns), 32) };
  }

  const openTable = (module: string, rows: number) => source.openMatrix(`${module}.weight`, rows, hidden);
  const tokens = openTable(names.embedding, vocabulary);
  const head = shape.tied ? tokens : openTable(names.head, vocabulary);
  if (shape.tied) await source.checkTiedCopy(`${names.head}.weight`, tokens);

  const rotary: StoredTensor[] = [];
  for (const wave of names.positions ? [] : [Math.cos, Math.sin]) {
    rotary.push(await files.add(ropeTable(shape, wave), [shape.context, headSize / 2]));
  }
  const embedding = await matrix(tokens, headBits);
  const layers: LayerWeights[] = [];
  for (let i = 0; i < shape.layers; i++) layers.push(await convertLayer(i));
  return {
    rotary,
    embedding,
    positions: names.positions ? await matrix(openTable(names.positions, shape.positions), 32) : undefined,
    layers,
    head: shape.tied ? embedding : await matrix(head, headBits),
    finalNorm: await norm(names.finalNorm),
    outliers: await keepOutliers(head),
  };
}
