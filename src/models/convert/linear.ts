import type { GraphName } from "../card.ts";
import { type Graph, TYPES } from "./graph.ts";
import type { Matrix, Piece } from "./weights.ts";

/** MatMulNBits' accuracy level that rounds activations to int8: eleven times as fast on a CPU. */
const INT8_ARITHMETIC = 4;

/** 8-bit codes [..., columns] as floats, given their scales [..., blocks]. */
function dequantize(graph: Graph, codes: string, scales: string, block: number): string {
  const zero = graph.op("Cast", [graph.float(128)], { to: TYPES.uint8 });
  const zeros = graph.op("Expand", [zero, graph.op("Shape", [scales])]);
  return graph.op("DequantizeLinear", [codes, scales, zeros], { axis: -1, block_size: block });
}

/** A piece's values as a plain matrix, where MatMulNBits wants them by block. */
function flat(graph: Graph, { values, rows, columns }: Piece): string {
  return graph.weight({ ...values, dims: [rows, columns] });
}

function multiply(graph: Graph, kind: GraphName, x: string, piece: Piece): string {
  const { quantized } = piece;
  if (quantized && (kind !== "expanded" || quantized.bits !== 8)) {
    return graph.op("ms.MatMulNBits", [x, graph.weight(piece.values), graph.weight(quantized.scales)], {
      K: piece.columns,
      N: piece.rows,
      bits: quantized.bits,
      block_size: quantized.block,
      accuracy_level: kind === "paged" ? INT8_ARITHMETIC : 0,
    });
  }
  let weight = flat(graph, piece);
  // The runtime folds this into a constant when it loads the graph.
  if (quantized) weight = dequantize(graph, weight, graph.weight(quantized.scales), quantized.block);
  // WebGPU has no FusedMatMul; on a CPU it saves transposing every weight at load.
  if (kind === "model") return graph.op("MatMul", [x, graph.op("Transpose", [weight])]);
  return graph.op("ms.FusedMatMul", [x, weight], { transB: 1 });
}

/** x times the transpose of `matrix`. */
export function linear(graph: Graph, kind: GraphName, x: string, matrix: Matrix): string {
  const parts = matrix.map((piece) => multiply(graph, kind, x, piece));
  return parts.length === 1 ? parts[0] : graph.op("Concat", parts, { axis: -1 });
}

/** The rows of `matrix` that `ids` [batch, tokens] name. */
export function embed(graph: Graph, ids: string, matrix: Matrix): string {
  let start = 0;
  let result = "";
  for (const { rows, columns, values, quantized } of matrix) {
    const first = graph.int64(start);
    const local = graph.op("Clip", [graph.op("Sub", [ids, first]), graph.int64(0), graph.int64(rows - 1)]);
    let found = graph.op("Gather", [graph.weight(values), local]);
    if (quantized) {
      const scales = graph.op("Gather", [graph.weight(quantized.scales), local]);
      // Plain operators, since these few rows are expanded on whichever device runs the model.
      const centred = graph.op("Sub", [graph.op("Cast", [found], { to: TYPES.float }), graph.float(128)]);
      const scaled = graph.op("Mul", [centred, graph.op("Unsqueeze", [scales, graph.int64([-1])])]);
      found = graph.reshape(scaled, [0, 0, columns]);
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
