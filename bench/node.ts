// Live's job in Node, beside node-llama-cpp and stock transformers.js.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { ModelProtoSchema } from "onnx-buf";
import { LIVE_MODEL } from "../src/models/card.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { loadTokenizer } from "../src/models/runtime/engine.ts";
import { PAPER_TEMPERATURES } from "../src/trace/trace.ts";
import { fastestStock, JOB_PROMPTS } from "./generate/compare.ts";
import { LENGTH, ours, stock } from "./generate/jobs.ts";
import { runLlamaCpp } from "./peers.ts";
import { inScratch, onTop, rate, times } from "./support.ts";

/** The usual graph is made for a GPU. On a CPU the peer is much faster with int8 arithmetic, so it gets that. */
function withInt8Arithmetic(path: string): void {
  const model = fromBinary(ModelProtoSchema, readFileSync(path));
  for (const attribute of model.graph?.node.flatMap((node) => node.attribute) ?? []) {
    if (attribute.name === "accuracy_level") attribute.i = 4n;
  }
  writeFileSync(path, toBinary(ModelProtoSchema, model));
}

export default async function inNode(): Promise<void> {
  const shared = { device: "cpu", threads: availableParallelism() } as const;
  const { path, card } = await prepareModel(LIVE_MODEL);
  const work = await ours({ ...shared, location: path, card, prompts: JOB_PROMPTS });
  const own = rate("Thermoscope", work, `; ${onTop(work.seconds / work.modelSeconds)} of the model`);
  const tokenizer = await loadTokenizer(path);
  const contexts = JOB_PROMPTS.map((text) => tokenizer.encodePrompt(text));
  const { writing } = await runLlamaCpp(LIVE_MODEL, contexts, LENGTH, PAPER_TEMPERATURES.length);
  const llama = rate("node-llama-cpp at Q8_0", writing);
  const peer = await fastestStock((dtype, prompts, length) =>
    inScratch(async (location) => {
      const { path, card } = await prepareModel(LIVE_MODEL, dtype);
      cpSync(path, location, { recursive: true });
      withInt8Arithmetic(join(location, "onnx", "model.onnx"));
      return stock({ ...shared, location, card, prompts }, length);
    }),
  );
  console.log(`Thermoscope is ${times(own / Math.max(llama, peer))} as fast as the faster peer.`);
}
