import type { GraphName } from "../card.ts";
import { denseAttention, pagedAttention } from "./attention.ts";
import type { DecoderShape } from "./config.ts";
import { Graph } from "./graph.ts";
import { embed, linear } from "./linear.ts";
import type { StoredTensor } from "./weight-files.ts";
import type { DecoderWeights, Matrix } from "./weights.ts";

/** A Llama decoder as an ONNX file, whose weights lie in the files beside it. */
export function decoderGraph(kind: GraphName, shape: DecoderShape, weights: DecoderWeights): Uint8Array {
  const graph = new Graph();
  const epsilon = { float: shape.epsilon };
  const ids = graph.input("input_ids", "int64", ["batch_size", "sequence_length"]);
  const attention = kind === "model" ? denseAttention : pagedAttention;
  const attend = attention(graph, shape, graph.weight(weights.cos), graph.weight(weights.sin));
  const times = (x: string, matrix: Matrix, like = ids) => linear(graph, kind, x, matrix, like);

  let residual = embed(graph, ids, weights.embedding);
  /** Adds `update` to the residual stream, and returns the stream normalised. */
  function addAndNormalize(update: string, gain: StoredTensor): string {
    const outputs = graph.ops("ms.SkipSimplifiedLayerNormalization", [residual, update, graph.weight(gain)], 4, {
      epsilon,
    });
    // The mean and deviation are for training; an empty name leaves an output out.
    outputs.fill("", 1, 3);
    residual = outputs[3];
    return outputs[0];
  }

  const firstGain = graph.weight(weights.layers[0].attentionNorm);
  let x = graph.op("SimplifiedLayerNormalization", [residual, firstGain], { epsilon, axis: -1 });
  weights.layers.forEach((layer, i) => {
    x = addAndNormalize(times(attend(times(x, layer.qkv), i), layer.output), layer.mlpNorm);
    const [gate, up] = graph.ops("Split", [times(x, layer.gateAndUp)], 2, { axis: -1, num_outputs: 2 });
    // QuickGelu is x·sigmoid(αx), so α = 1 makes it SiLU.
    const opened = graph.op("ms.QuickGelu", [gate], { alpha: { float: 1 } });
    const update = times(graph.op("Mul", [opened, up]), layer.down);
    x = addAndNormalize(update, weights.layers[i + 1]?.attentionNorm ?? weights.finalNorm);
  });

  // As in transformers: the last so many positions, or all of them for 0.
  const keep = graph.input("num_logits_to_keep", "int64", []);
  const start = graph.op("Sub", [graph.int64([0]), keep]);
  const kept = graph.op("Slice", [x, start, graph.int64([shape.context]), graph.int64([1])]);
  graph.output("logits", times(kept, weights.head, kept), ["batch_size", "kept_length", shape.vocabulary]);
  return graph.serialize();
}
