import type { Architecture } from "./architecture.ts";
import { LLAMA } from "./llama.ts";
import { QWEN2 } from "./qwen2.ts";

/** A Llama that normalises each head's query and key. */
export const QWEN3: Architecture = {
  ...LLAMA,
  name: "Qwen3ForCausalLM",
  modelType: "qwen3",
  weights: { ...LLAMA.weights, headNorms: ["model.layers.#.self_attn.q_norm", "model.layers.#.self_attn.k_norm"] },
  settings: { ...QWEN2.settings, head_dim: 128, attention_bias: false },
};
