import type { GraphName } from "../card.ts";
import { type Graph, TYPES } from "./graph.ts";
import { blockSizeFor } from "./quantize.ts";
import { rotationMatrix, rotationSize } from "./rotation.ts";
import type { StoredTensor } from "./weight-files.ts";
import { type Matrix, PANEL_ROWS, type Piece } from "./weights.ts";

/** MatMulNBits' accuracy level that rounds activations to int8: eleven times as fast on a CPU. */
const INT8_ARITHMETIC = 4;
/** The 8-bit code that stands for 0. */
const ZERO = 128;
/** Only for blocks of this size has WebGPU a tiled kernel, which reads a prompt several times as fast. */
const TILED_BLOCK = 32;

const countTokens = (graph: Graph, x: string) => graph.op("Shape", [x], { end: 2 });
const shaped = (graph: Graph, tensor: StoredTensor, dims: number[]) => graph.weight({ ...tensor, dims });

/** x, rotated as 8-bit weights are, with a row for each token. */
function rotate(graph: Graph, x: string, columns: number): string {
  const size = rotationSize(columns);
  const matrix = graph.floats(`rotation ${size}`, [size, size], rotationMatrix(size));
  return graph.reshape(graph.op("MatMul", [graph.reshape(x, [-1, size]), matrix]), [-1, columns]);
}

/** x, which has a row for each token, as [batch, tokens, width]. `tokens` holds the first two of those sizes. */
function unflatten(graph: Graph, x: string, tokens: string, width: number): string {
  return graph.op("Reshape", [x, graph.op("Concat", [tokens, graph.int64([width])], { axis: 0 })]);
}

/** A product in which the runtime unpacks blocks of weights as it goes. */
function blockProduct(graph: Graph, x: string, piece: Piece, scales: string, block_size: number, accuracy_level = 0) {
  const { rows: N, columns: K, bits, values } = piece;
  const codes = shaped(graph, values, [N, K / block_size, (block_size * bits) / 8]);
  return graph.op("ms.MatMulNBits", [x, codes, scales], { K, N, bits, block_size, accuracy_level });
}

/**
 * A product of bytes, summed as integers. Each token has a scale of its own, so no row of a batch feels another.
 * The runtime transposes the weights once, when it loads the graph.
 */
function integerProduct(graph: Graph, kind: GraphName, x: string, piece: Piece, scales: StoredTensor): string {
  const { rows, columns, values } = piece;
  const [zero, step] = [graph.uint8(ZERO), graph.float(1 / (ZERO - 1))];
  const largest = graph.op("ReduceMax", [graph.op("Abs", [x]), graph.int64([-1])]);
  const bytes = graph.op("QuantizeLinear", [graph.op("Div", [x, largest]), step, zero]);
  const times = (weights: string, weightScales: string) =>
    graph.op("Mul", [graph.op("ms.MatMulIntegerToFloat", [bytes, weights, step, weightScales, zero, zero]), largest]);
  if (kind === "paged" || rows % PANEL_ROWS) {
    return times(graph.op("Transpose", [graph.weight(values)]), shaped(graph, scales, [rows]));
  }
  const count = rows / PANEL_ROWS;
  const panels = graph.op("Transpose", [shaped(graph, values, [count, PANEL_ROWS, columns])], { perm: [0, 2, 1] });
  return graph.op("Transpose", [times(panels, shaped(graph, scales, [count, 1, PANEL_ROWS]))], { perm: [1, 0, 2] });
}

function multiply(graph: Graph, kind: GraphName, x: string, piece: Piece, tokens: string): string {
  const { rows, columns, bits, values, scales } = piece;
  if (!scales) {
    // WebGPU has no FusedMatMul; on a CPU it saves transposing every weight at load.
    if (kind === "model") return graph.op("MatMul", [x, graph.op("Transpose", [graph.weight(values)])]);
    return graph.op("ms.FusedMatMul", [x, graph.weight(values)], { transB: 1 });
  }
  if (bits === 4) {
    const accuracy = kind === "paged" ? INT8_ARITHMETIC : 0;
    return blockProduct(graph, x, piece, graph.weight(scales), blockSizeFor(columns), accuracy);
  }
  const rotated = rotate(graph, x, columns);
  if (kind !== "model") return unflatten(graph, integerProduct(graph, kind, rotated, piece, scales), tokens, rows);
  const block = Math.min(TILED_BLOCK, blockSizeFor(columns));
  const blockScales = graph.op("Expand", [graph.weight(scales), graph.int64([rows, columns / block])]);
  return unflatten(graph, blockProduct(graph, rotated, piece, blockScales, block), tokens, rows);
}

/** x [batch, tokens, ·] times the transpose of `matrix`. `like` is any value with the same batch and tokens. */
export function linear(graph: Graph, kind: GraphName, x: string, matrix: Matrix, like: string): string {
  const parts = matrix.map((piece) => multiply(graph, kind, x, piece, countTokens(graph, like)));
  return parts.length === 1 ? parts[0] : graph.op("Concat", parts, { axis: -1 });
}

/** The rows of `matrix`, which has 8 bits or 32, that `ids` [batch, tokens] name. */
export function embed(graph: Graph, ids: string, matrix: Matrix): string {
  let start = 0;
  let result = "";
  for (const { rows, columns, values, scales } of matrix) {
    const first = graph.int64(start);
    const local = graph.op("Clip", [graph.op("Sub", [ids, first]), graph.int64(0), graph.int64(rows - 1)]);
    let found = graph.op("Gather", [graph.weight(values), local]);
    if (scales) {
      // Plain operators, since these few rows are expanded on whichever device runs the model.
      const centred = graph.op("Sub", [graph.op("Cast", [found], { to: TYPES.float }), graph.float(ZERO)]);
      const scaled = graph.op("Mul", [centred, graph.op("Gather", [graph.weight(scales), local])]);
      found = unflatten(graph, rotate(graph, scaled, columns), countTokens(graph, ids), columns);
    }
    if (result) {
      const earlier = graph.op("Unsqueeze", [graph.op("Less", [ids, first]), graph.int64([-1])]);
      found = graph.op("Where", [earlier, result, found]);
    }
    result = found;
    start += rows;
  }
  return result;
}
