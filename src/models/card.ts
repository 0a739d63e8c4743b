import * as z from "zod/mini";
import type { Provenance } from "../trace/provenance.ts";
import type { ByteProgress } from "../util/progress.ts";

export const DTYPES = ["q8", "q4", "fp32"] as const;
export type Dtype = (typeof DTYPES)[number];

/** The name of the card in a prepared model's folder. */
export const CARD_FILE = "thermoscope.json";

/** Live's default. */
export const LIVE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

/** The models that the app's server prepares when a page asks, with their parameters and the size of their checkpoints. */
export const OFFERED_MODELS = new Map([
  [LIVE_MODEL, { parameters: 134_515_008, downloadBytes: 269e6 }],
  ["HuggingFaceTB/SmolLM2-360M-Instruct", { parameters: 361_821_120, downloadBytes: 724e6 }],
  ["HuggingFaceTB/SmolLM2-1.7B-Instruct", { parameters: 1_711_376_384, downloadBytes: 3423e6 }],
  ["HuggingFaceTB/SmolLM3-3B", { parameters: 3_075_098_624, downloadBytes: 6150e6 }],
  ["openai-community/gpt2", { parameters: 124_439_808, downloadBytes: 548e6, isBase: true }],
]);

export const EXPORT_DTYPES = ["q4", "q4f16", "fp32"] as const;

/** A transformers.js export on the Hub. */
export interface HubExport {
  repo: string;
  dtype: (typeof EXPORT_DTYPES)[number];
}

export const HUB_ID = /^\w[\w.-]*\/\w[\w.-]*$/;

/**
 * The graphs of a prepared model, which all read the same weight files.
 * - `model`: the usual decoder, which returns its whole cache. For WebGPU, where that stays on the device.
 * - `paged`: reads the cache in place, returns only the new keys and values, and multiplies as integers. For Node.
 * - `panelled`: `paged`, with each matrix cut into narrow panels. For wasm.
 */
export const GRAPHS = ["model", "paged", "panelled"] as const;
export type GraphName = (typeof GRAPHS)[number];

const count = z.int().check(z.positive());

/** The most likely tokens at one position of the self-check, with their log-probabilities. */
const knownAnswerSchema = z.object({ ids: z.array(z.int()), logprobs: z.array(z.number()) });
export type KnownAnswer = z.infer<typeof knownAnswerSchema>;

/** What the engine and the page need to know of a prepared model. */
export const modelCardSchema = z.object({
  /** Its folder in the cache. The name holds a hash of the contents, so a browser may keep its files for good. */
  folder: z.string(),
  /** The Hub id, or the name of the folder that it was made from. */
  model: z.string(),
  /** A hash of where it came from, its precision and the converter's version. */
  recipe: z.string(),
  dtype: z.enum(DTYPES),
  converter: z.int(),
  /** SHA-256 of the safetensors files, end to end in the order of their names. */
  weights_sha256: z.string(),
  parameters: count,
  layers: count,
  heads: count,
  key_heads: count,
  head_size: count,
  vocabulary_size: count,
  context_length: count,
  stop_ids: z.array(z.int()),
  /** Set for a model that has no chat template. */
  base_model: z.optional(z.boolean()),
  known_answers: z.optional(z.array(knownAnswerSchema)),
  /** The tokens of the prompt that they answer. A later release may fill in the chat template otherwise. */
  known_prompt: z.optional(z.array(z.int())),
  /** The size of every file, by its path in the folder. */
  files: z.record(z.string(), z.int()),
  /** The checksum of every file, by the same paths. */
  checksums: z.record(z.string(), z.string()),
});
export type ModelCard = z.infer<typeof modelCardSchema>;
/** What converting finds out, before the model has a name. */
export type ModelFacts = Omit<ModelCard, "folder" | "model" | "recipe">;
export type KnownAnswers = Pick<ModelCard, "known_answers" | "known_prompt">;

export function weightFiles(card: ModelFacts): string[] {
  return Object.keys(card.files).filter((path) => path.endsWith(".bin"));
}

export function weightBytes(card: ModelCard): number {
  return weightFiles(card).reduce((sum, path) => sum + card.files[path], 0);
}

/** A line of the server's answer when the page asks it to prepare a model. */
export type PrepareEvent = { progress: ByteProgress } | { card: ModelCard } | { error: string };

/** The server's answer for a file of a model that it has found damaged. */
export const DAMAGED_STATUS = 410;

/** A site's `models/index.json`. */
export interface ModelIndex {
  cards: ModelCard[];
  /** Whether a server is there to prepare the offered models. A static site has none. */
  prepares: boolean;
  /** A mirror to take published exports from. */
  hub?: string;
}

/** What tells one model from another in a trace's provenance. */
export function modelIdentity(model: ModelCard | HubExport): Provenance {
  if ("repo" in model) return { model: model.repo, dtype: model.dtype };
  const { weights_sha256, dtype, converter, base_model } = model;
  return { model: model.model, weights_sha256, dtype, converter, ...(base_model && { base_model }) };
}

/** Saying that nothing was truncated or penalised lets a study be told from one that was. A cut that is absent is off. */
export const PLAIN_SAMPLING = { top_k: 0, top_p: 1, min_p: 0, repetition_penalty: 1 };

/** The browser's cache of model files, by URL. */
export const MODEL_CACHE = "transformers-cache";

/** A model as a browser loads it: a prepared one from under a path of this site, or an export from a Hub. */
export type ModelSource = { card: ModelCard; path: string } | { published: HubExport; hub: string };
