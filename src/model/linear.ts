import type { GraphName } from "../core/model-card.ts";
import { type Graph, TYPES } from "./graph.ts";
import type { Matrix, Piece } from "./weights.ts";

/** MatMulNBits' accuracy level that rounds activations to int8: eleven times as fast on a CPU. */
const INT8_ARITHMETIC = 4;

/** 8-bit codes [..., blocks, block] and their scales [..., blocks], as floats in the shape of the codes. */
function dequantize(graph: Graph, codes: string, scales: string): string {
  const centred = graph.op("Sub", [graph.op("Cast", [codes], { to: TYPES.float }), graph.float(128)]);
  return graph.op("Mul", [centred, graph.op("Unsqueeze", [scales, graph.int64([-1])])]);
}

function multiply(graph: Graph, kind: GraphName, x: string, { rows, columns, values, quantized }: Piece): string {
  let weight = graph.weight(values);
  if (quantized) {
    const scales = graph.weight(quantized.scales);
    if (kind !== "expanded" || quantized.bits !== 8) {
      return graph.op("ms.MatMulNBits", [x, weight, scales], {
        K: columns,
        N: rows,
        bits: quantized.bits,
        block_size: quantized.block,
        accuracy_level: kind === "paged" ? INT8_ARITHMETIC : 0,
      });
    }
    // The runtime folds this into a constant when it loads the graph.
    weight = graph.reshape(dequantize(graph, weight, scales), [rows, columns]);
  }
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
      found = graph.reshape(dequantize(graph, found, scales), [0, 0, columns]);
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
