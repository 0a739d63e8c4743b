import type { Architecture } from "./architecture.ts";
import { LLAMA, SHARED_SETTINGS } from "./llama.ts";

/** A Llama whose attention may have a sliding window. */
export const MISTRAL: Architecture = {
  ...LLAMA,
  name: "MistralForCausalLM",
  modelType: "mistral",
  settings: { ...SHARED_SETTINGS, num_key_value_heads: 8, max_position_embeddings: 131_072, sliding_window: 4096 },
};
