import { AutoModelForCausalLM, AutoTokenizer, type DeviceType, env, LogLevel } from "@huggingface/transformers";
import { type GraphName, type HubExport, type KnownAnswer, type ModelFacts, weightFiles } from "../card.ts";
import { DenseCacheModel } from "./dense-cache-model.ts";
import type { GenerationModel } from "./generator.ts";
import type { Forward } from "./language-model.ts";
import { PagedModel } from "./paged-model.ts";
import { Tokenizer } from "./tokenizer.ts";

export type Device = Extract<DeviceType, "cpu" | "webgpu" | "wasm">;

// Failures reach the caller as errors. The library would also print every input tensor.
env.logLevel = LogLevel.NONE;

export interface Engine extends GenerationModel {
  contextLength: number;
  tokenizer: Tokenizer;
  knownAnswers?: KnownAnswer[];
  knownPrompt?: number[];
  /** Whether it multiplies in 32-bit floats, as the known answers were. */
  usesFloats?: boolean;
  dispose(): Promise<unknown>;
}

export interface EngineOptions {
  /** Overrides the fastest graph for the device. */
  graph?: GraphName;
  /** One that is loaded already. */
  tokenizer?: Tokenizer;
  /** Without it, the runtime chooses. */
  threads?: number;
  /** Cache pages to set aside at the start. */
  reservedPages?: number;
  /** The GPU to run on, in a browser. */
  gpu?: GPUDevice;
}

/** The fastest graph on each device. */
export const GRAPH_FOR: Record<Device, GraphName> = { webgpu: "model", cpu: "paged", wasm: "panelled" };

const onGpu = (device?: GPUDevice) => device && { executionProviders: [{ name: "webgpu", device }] };

export async function loadTokenizer(location: string, { isLocal = true } = {}): Promise<Tokenizer> {
  const loaded = await AutoTokenizer.from_pretrained(location, { local_files_only: isLocal });
  return new Tokenizer(loaded._tokenizerJSON, loaded.config, loaded._tokenizer);
}

/** Loads a prepared model: from its folder in Node, and in a browser from under `env.localModelPath`. */
export async function loadEngine(
  location: string,
  card: ModelFacts,
  device: Device,
  { graph = GRAPH_FOR[device], tokenizer: loaded, threads, reservedPages, gpu }: EngineOptions = {},
): Promise<Engine> {
  const inNode = env.useFS;
  const [tokenizer, network] = await Promise.all([
    loaded ?? loadTokenizer(location),
    AutoModelForCausalLM.from_pretrained(location, {
      local_files_only: true,
      device,
      model_file_name: graph,
      // This only picks the file's suffix, which is none. The precision is in the graph.
      dtype: "fp32",
      session_options: {
        ...onGpu(gpu),
        intraOpNumThreads: threads ?? 0,
        // In Node the runtime reads the weights beside the graph itself.
        externalData: inNode ? undefined : weightFiles(card).map((data) => ({ path: data.replace("onnx/", ""), data })),
      },
    }),
  ]);
  const forward: Forward = (inputs) => network.forward(inputs);
  return {
    contextLength: card.context_length,
    tokenizer,
    knownAnswers: card.known_answers,
    knownPrompt: card.known_prompt,
    usesFloats: graph === "model" || card.dtype === "fp32",
    model: graph === "model" ? new DenseCacheModel(forward) : new PagedModel(forward, card, reservedPages),
    spellToken: (id) => tokenizer.spellToken(id),
    stopIds: [...card.stop_ids, tokenizer.endId ?? []].flat(),
    dispose: () => network.dispose(),
  };
}

/** Loads a transformers.js export as it was published, from `env.remoteHost`. */
export async function loadExport({ repo, dtype }: HubExport, device: Device, gpu?: GPUDevice): Promise<Engine> {
  const tokenizer = await loadTokenizer(repo, { isLocal: false });
  const network = await AutoModelForCausalLM.from_pretrained(repo, { device, dtype, session_options: onGpu(gpu) });
  return {
    contextLength: network.config.max_position_embeddings ?? Number.POSITIVE_INFINITY,
    tokenizer,
    model: new DenseCacheModel((inputs) => network.forward(inputs)),
    spellToken: (id) => tokenizer.spellToken(id),
    stopIds: [network.generation_config?.eos_token_id ?? [], tokenizer.endId ?? []].flat(),
    dispose: () => network.dispose(),
  };
}
