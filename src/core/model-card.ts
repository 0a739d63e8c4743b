import * as z from "zod/mini";

export const DTYPES = ["q8", "q4", "fp32"] as const;
export type Dtype = (typeof DTYPES)[number];

/** The name of the card in a prepared model's folder. */
export const CARD_FILE = "thermoscope.json";

/** The model that Live offers before any has been prepared. */
export const LIVE_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

/**
 * The graphs of a prepared model, which all read the same weight files.
 * - `model`: the usual decoder, which returns its whole cache. For WebGPU, where that stays on the device.
 * - `paged`: reads the cache in place and returns only the new keys and values. For a CPU.
 * - `expanded`: `paged`, with the weights turned into floats at load. For wasm, which has no fast 8-bit product.
 */
export const GRAPHS = ["model", "paged", "expanded"] as const;
export type GraphName = (typeof GRAPHS)[number];

const count = z.int().check(z.positive());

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
  /** The size of every file, by its path in the folder. */
  files: z.record(z.string(), z.int()),
});
export type ModelCard = z.infer<typeof modelCardSchema>;

export function weightFiles(card: ModelCard): string[] {
  return Object.keys(card.files).filter((path) => path.endsWith(".bin"));
}

export function weightBytes(card: ModelCard): number {
  return weightFiles(card).reduce((sum, path) => sum + card.files[path], 0);
}

/** How far a long task has come, in bytes. */
export interface ByteProgress {
  stage: "download" | "convert" | "load";
  done: number;
  total: number;
}

/** A line of the server's answer when the page asks it to prepare a model. */
export type PrepareEvent = { progress: ByteProgress } | { card: ModelCard } | { error: string };
