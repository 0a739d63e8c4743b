import type { Architecture } from "./architecture.ts";

/** The settings that a Llama shares with the families that are derived from it. */
export const SHARED_SETTINGS = {
  vocab_size: undefined,
  hidden_size: undefined,
  intermediate_size: undefined,
  num_hidden_layers: undefined,
  num_attention_heads: undefined,
  num_key_value_heads: null,
  head_dim: null,
  hidden_act: "silu",
  rms_norm_eps: 1e-6,
  tie_word_embeddings: false,
  rope_theta: 10_000,
  rope_scaling: null,
  rope_parameters: null,
  original_max_position_embeddings: null,
  partial_rotary_factor: null,
  sliding_window: null,
};

export const LLAMA: Architecture = {
  name: "LlamaForCausalLM",
  modelType: "llama",
  norm: "rms",
  activation: "silu",
  weights: {
    embedding: "model.embed_tokens",
    attentionNorm: "model.layers.#.input_layernorm",
    qkv: ["model.layers.#.self_attn.q_proj", "model.layers.#.self_attn.k_proj", "model.layers.#.self_attn.v_proj"],
    output: ["model.layers.#.self_attn.o_proj"],
    mlpNorm: "model.layers.#.post_attention_layernorm",
    up: ["model.layers.#.mlp.gate_proj", "model.layers.#.mlp.up_proj"],
    down: ["model.layers.#.mlp.down_proj"],
    finalNorm: "model.norm",
    head: "lm_head",
  },
  settings: { ...SHARED_SETTINGS, max_position_embeddings: 2048, attention_bias: false, mlp_bias: false },
};
