import { type DecoderShape, listQkvWidths } from "./config.ts";
import { type Graph, TYPES } from "./graph.ts";

/** Adds one layer's attention over packed queries, keys and values [batch, tokens, ·], with its cache's inputs and outputs. */
export type Attend = (qkv: string, layer: number) => string;

export const inputPositions = (graph: Graph) => graph.input("position_ids", "int64", ["batch_size", "sequence_length"]);

export function splitQkv(graph: Graph, shape: DecoderShape, qkv: string): string[] {
  return graph.ops("Split", [qkv, graph.int64(listQkvWidths(shape))], 3, { axis: -1 });
}

/** The attention of a usual export: `past_key_values.*` in, the whole cache out as `present.*`. */
export function denseAttention(graph: Graph, shape: DecoderShape, rotary: string[]): Attend {
  const { heads, keyHeads, headSize } = shape;
  const mask = graph.input("attention_mask", "int64", ["batch_size", "total_sequence_length"]);
  const int32 = (value: string) => graph.op("Cast", [value], { to: TYPES.int32 });
  const lengths = graph.op("ReduceSum", [mask, graph.int64([1])], { keepdims: 0 });
  const lastIndex = int32(graph.op("Sub", [lengths, graph.int64(1)]));
  const total = int32(graph.op("Gather", [graph.op("Shape", [mask]), graph.int64(1)]));

  return (qkv, layer) => {
    const dims = (length: string) => ["batch_size", keyHeads, length, headSize];
    const past = ["key", "value"].map((part) =>
      graph.input(`past_key_values.${layer}.${part}`, "float", dims("past_sequence_length")),
    );
    const [out, key, value] = graph.ops(
      "ms.GroupQueryAttention",
      [qkv, "", "", ...past, lastIndex, total, ...(shape.isRotary[layer] ? rotary : [])],
      3,
      {
        num_heads: heads,
        kv_num_heads: keyHeads,
        do_rotary: Number(shape.isRotary[layer]),
      },
    );
    graph.output(`present.${layer}.key`, key, dims("total_sequence_length"));
    graph.output(`present.${layer}.value`, value, dims("total_sequence_length"));
    return out;
  };
}

/**
 * Attention over a read-only cache of fixed-size pages, each owned by one row, so that the work follows the positions
 * really held and not the longest row. Only the new keys and values come out; `runtime/paged-model.ts` stores them and
 * makes the index inputs.
 *
 * The query heads that share a key head are rows of one matrix, so a row has `queries` = tokens × heads / keyHeads.
 */
export function pagedAttention(graph: Graph, shape: DecoderShape, rotary: string[]): Attend {
  const { heads, keyHeads, headSize } = shape;
  const group = heads / keyHeads;
  const positions = inputPositions(graph);
  /** The row that each page belongs to, and the pages of each row. */
  const owners = graph.input("page_owners", "int32", ["pages"]);
  const table = graph.input("page_table", "int32", ["batch_size", "row_pages"]);
  const ones = graph.input("page_ones", "float", [1, "row_pages"]);
  /** The same two maps, spelt out for every query, which saves transposing the scores to and fro. */
  const toRows = graph.input("scores_to_rows", "int32", ["batch_size", keyHeads, "queries", "row_pages"]);
  const toPages = graph.input("scores_to_pages", "int32", ["pages", keyHeads, "queries"]);
  /** Added to the scores: first of the new tokens, then of the row's pages. */
  const mask = graph.input("score_mask", "float", ["batch_size", 1, "queries", "scores"]);
  const widths = graph.input("score_widths", "int64", [2]);
  const pageRows = graph.input("page_rows_shape", "int64", [2]);

  const score = (q: string, k: string) =>
    graph.op("ms.FusedMatMul", [q, k], { transB: 1, alpha: { float: headSize ** -0.5 } });
  const regather = (x: string, index: string) => graph.op("Gather", [graph.op("Reshape", [x, pageRows]), index]);
  const byKeyHead = (x: string, width: number) =>
    graph.op("Transpose", [graph.reshape(x, [0, 0, keyHeads, width])], { perm: [0, 2, 1, 3] });

  return (qkv, layer) => {
    const rotate = (x: string) =>
      shape.isRotary[layer] ? graph.op("ms.RotaryEmbedding", [x, positions, ...rotary]) : x;
    const [rawQ, rawK, rawV] = splitQkv(graph, shape, qkv);
    const q = graph.reshape(byKeyHead(rotate(rawQ), group * headSize), [0, 0, -1, headSize]);
    const key = byKeyHead(rotate(rawK), headSize);
    const value = byKeyHead(rawV, headSize);
    const [cachedKeys, cachedValues] = Object.entries({ key, value }).map(([part, fresh]) => {
      graph.output(`new.${layer}.${part}`, fresh, ["batch_size", keyHeads, "sequence_length", headSize]);
      return graph.input(`pages.${layer}.${part}`, "float", ["pages", keyHeads, "page_size", headSize]);
    });

    const pageScores = score(graph.op("Gather", [q, owners]), cachedKeys);
    const rowScores = graph.reshape(regather(pageScores, toRows), [0, 0, 0, -1]);
    const scores = graph.op("Concat", [score(q, key), rowScores], { axis: -1 });
    const weights = graph.op("Softmax", [graph.op("Add", [scores, mask])], { axis: -1 });
    const [onNew, onCached] = graph.ops("Split", [weights, widths], 2, { axis: -1 });

    const fromPages = graph.op("MatMul", [regather(onCached, toPages), cachedValues]);
    // ReduceSum adds in an order that depends on the batch, and a trace must not depend on its neighbours.
    const fromCache = graph.op("MatMul", [ones, graph.op("Gather", [graph.reshape(fromPages, [0, -1]), table])]);
    const fromNew = graph.op("MatMul", [onNew, value]);
    const out = graph.op("Add", [graph.reshape(fromCache, [0, keyHeads, -1, headSize]), fromNew]);
    const byToken = graph.op("Transpose", [graph.reshape(out, [0, 0, -1, group * headSize])], { perm: [0, 2, 1, 3] });
    return graph.reshape(byToken, [0, 0, heads * headSize]);
  };
}
