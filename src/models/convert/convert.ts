import { mkdir, readdir, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { sum } from "d3-array";
import { checksumFile, sha256Files } from "../../util/node/hash-files.ts";
import type { ByteProgress } from "../../util/progress.ts";
import { type Dtype, GRAPHS, type ModelFacts } from "../card.ts";
import { listShards, readConfig, readTokenizer } from "./checkpoint.ts";
import { decoderGraph } from "./decoder.ts";
import { findKnownAnswers } from "./known-answers.ts";
import { listTensors } from "./safetensors.ts";
import { SourceWeights } from "./source-weights.ts";
import { MAX_FILE_BYTES, WeightFiles } from "./weight-files.ts";
import { convertWeights } from "./weights.ts";

/** Raise this when the graphs or the quantization change, so that cached models are made again. */
export const CONVERTER_VERSION = 2;

/** Turns the checkpoint in `source` into a folder that transformers.js loads, and describes it. */
export async function convertCheckpoint(
  source: string,
  target: string,
  dtype: Dtype,
  report: (progress: ByteProgress) => void,
  maxFileBytes = MAX_FILE_BYTES,
): Promise<ModelFacts> {
  const { json, shape, stopIds } = readConfig(source);
  const { tokenizer, config } = readTokenizer(source);
  const shards = listShards(source).map((name) => join(source, name));
  const tensors = (await Promise.all(shards.map(listTensors))).flat();

  const onnx = join(target, "onnx");
  await mkdir(onnx, { recursive: true });
  const originals = new SourceWeights(tensors, shape.architecture.optionalPrefix);
  const total = sum(tensors, ({ bytes }) => bytes);
  const advance = () => report({ stage: "convert", done: sum(originals.used, ({ bytes }) => bytes), total });
  const [weights, hash] = await Promise.all([
    convertWeights(shape, originals, dtype, new WeightFiles(onnx, maxFileBytes), advance),
    sha256Files(shards),
  ]);
  for (const kind of GRAPHS) await writeFile(join(onnx, `${kind}.onnx`), decoderGraph(kind, shape, weights));

  const documents = {
    // That key describes the repository's own ONNX files, which these are not.
    "config.json": { ...json, "transformers.js_config": undefined },
    "generation_config.json": { eos_token_id: stopIds },
    "tokenizer.json": tokenizer,
    "tokenizer_config.json": config,
  };
  for (const [name, document] of Object.entries(documents))
    await writeFile(join(target, name), JSON.stringify(document));

  const files: Record<string, number> = {};
  const checksums: Record<string, string> = {};
  for (const path of [...Object.keys(documents), ...(await readdir(onnx)).map((name) => `onnx/${name}`)]) {
    files[path] = (await stat(join(target, path))).size;
    checksums[path] = await checksumFile(join(target, path));
  }
  report({ stage: "convert", done: total, total });
  const facts = {
    dtype,
    converter: CONVERTER_VERSION,
    weights_sha256: hash,
    parameters: sum(originals.used, (tensor) => tensor.shape.reduce((a, b) => a * b, 1)),
    layers: shape.layers,
    heads: shape.heads,
    key_heads: shape.keyHeads,
    head_size: shape.headSize,
    vocabulary_size: shape.vocabulary,
    context_length: shape.context,
    stop_ids: stopIds,
    ...(!config.chat_template && { base_model: true }),
    files,
    checksums,
  };
  return { ...facts, ...(await findKnownAnswers(target, facts)) };
}
