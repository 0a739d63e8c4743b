import type { Architecture } from "./architecture.ts";
import { LLAMA } from "./llama.ts";

/** A Llama in which some layers have no rotary embedding. */
export const SMOLLM3: Architecture = {
  ...LLAMA,
  name: "SmolLM3ForCausalLM",
  modelType: "smollm3",
  settings: {
    ...LLAMA.settings,
    num_key_value_heads: 4,
    max_position_embeddings: 32_768,
    tie_word_embeddings: true,
    rope_theta: 2_000_000,
    no_rope_layers: null,
    no_rope_layer_interval: 4,
    use_sliding_window: false,
    layer_types: null,
  },
};
