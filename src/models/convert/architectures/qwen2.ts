import type { Architecture } from "./architecture.ts";
import { LLAMA, SHARED_SETTINGS } from "./llama.ts";

/** A Llama with a bias on its queries, keys and values. Qwen2.5 is of this family too. */
export const QWEN2: Architecture = {
  ...LLAMA,
  name: "Qwen2ForCausalLM",
  modelType: "qwen2",
  biases: ["qkv"],
  settings: {
    ...SHARED_SETTINGS,
    num_key_value_heads: 32,
    max_position_embeddings: 32_768,
    sliding_window: 4096,
    use_sliding_window: false,
    max_window_layers: 28,
    layer_types: null,
  },
};
