import type { GraphName } from "../card.ts";
import { denseAttention, inputPositions, pagedAttention, splitQkv } from "./attention.ts";
import type { DecoderShape } from "./config.ts";
import { Graph } from "./graph.ts";
import { embed, linear } from "./linear.ts";
import type { DecoderWeights, LayerWeights, Linear, Norm } from "./weights.ts";

/** The operator of each norm: alone, and after a sum. */
const NORMS = {
  rms: { alone: "SimplifiedLayerNormalization", afterSum: "ms.SkipSimplifiedLayerNormalization" },
  layer: { alone: "LayerNormalization", afterSum: "ms.SkipLayerNormalization" },
};

const ACTIVATIONS = {
  // QuickGelu is x·sigmoid(αx), so α = 1 makes it SiLU.
  silu: (graph: Graph, x: string) => graph.op("ms.QuickGelu", [x], { alpha: { float: 1 } }),
  "tanh GELU": (graph: Graph, x: string) => graph.op("ms.FastGelu", [x]),
};

function computeLogits(graph: Graph, kind: GraphName, x: string, { head, outliers }: DecoderWeights): string {
  if (!outliers) return linear(graph, kind, x, head, x);
  const mask = Float32Array.from({ length: head[0].columns }, (_, i) => Number(!outliers.columns.includes(i)));
  const small = graph.op("Mul", [x, graph.floats("all but the outliers", [mask.length], mask)]);
  const large = graph.op("Gather", [x, graph.int64(outliers.columns)], { axis: 2 });
  return graph.op("Add", [linear(graph, kind, small, head, x), linear(graph, kind, large, outliers.matrix, x)]);
}

/** The decoder of any architecture as an ONNX file, whose weights lie in the files beside it. */
export function decoderGraph(kind: GraphName, shape: DecoderShape, weights: DecoderWeights): Uint8Array {
  const { architecture } = shape;
  const graph = new Graph();
  const epsilon = { float: shape.epsilon };
  const load = (tensors: Norm) => tensors.map((tensor) => graph.weight(tensor));
  const ids = graph.input("input_ids", "int64", ["batch_size", "sequence_length"]);
  const attend = (kind === "model" ? denseAttention : pagedAttention)(graph, shape, load(weights.rotary));
  const activate = (x: string) => ACTIVATIONS[architecture.activation](graph, x);
  const normalize = (x: string, norm: Norm) =>
    graph.op(NORMS[architecture.norm].alone, [x, ...load(norm)], { epsilon, axis: -1 });

  function project(x: string, { matrix, bias }: Linear): string {
    const product = linear(graph, kind, x, matrix, ids);
    return bias ? graph.op("Add", [product, graph.weight(bias)]) : product;
  }

  function projectQkv(x: string, { qkv, headNorms }: LayerWeights): string {
    const packed = project(x, qkv);
    if (!headNorms) return packed;
    const byHead = (part: string, norm: Norm) =>
      graph.reshape(normalize(graph.reshape(part, [0, 0, -1, shape.headSize]), norm), [0, 0, -1]);
    const [query, key, value] = splitQkv(graph, shape, packed);
    return graph.op("Concat", [byHead(query, headNorms[0]), byHead(key, headNorms[1]), value], { axis: -1 });
  }

  function feedForward(x: string, { up, down }: LayerWeights): string {
    const wide = project(x, up);
    if (architecture.weights.up.length === 1) return project(activate(wide), down);
    const [gate, gated] = graph.ops("Split", [wide], 2, { axis: -1, num_outputs: 2 });
    return project(graph.op("Mul", [activate(gate), gated]), down);
  }

  let residual = embed(graph, ids, weights.embedding);
  if (weights.positions) residual = graph.op("Add", [residual, embed(graph, inputPositions(graph), weights.positions)]);
  /** Adds `update` to the residual stream, and returns the stream normalised. */
  function addAndNormalize(update: string, norm: Norm): string {
    const outputs = graph.ops(NORMS[architecture.norm].afterSum, [residual, update, ...load(norm)], 4, { epsilon });
    // The mean and deviation are for training; an empty name leaves an output out.
    outputs.fill("", 1, 3);
    residual = outputs[3];
    return outputs[0];
  }

  let x = normalize(residual, weights.layers[0].attentionNorm);
  weights.layers.forEach((layer, i) => {
    x = addAndNormalize(project(attend(projectQkv(x, layer), i), layer.output), layer.mlpNorm);
    x = addAndNormalize(feedForward(x, layer), weights.layers[i + 1]?.attentionNorm ?? weights.finalNorm);
  });

  // As in transformers: the last so many positions, or all of them for 0.
  const keep = graph.input("num_logits_to_keep", "int64", []);
  const start = graph.op("Sub", [graph.int64([0]), keep]);
  const kept = graph.op("Slice", [x, start, graph.int64([shape.context]), graph.int64([1])]);
  graph.output("logits", computeLogits(graph, kind, kept, weights), ["batch_size", "kept_length", shape.vocabulary]);
  return graph.serialize();
}
