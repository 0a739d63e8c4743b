// The architectures that can be converted. Each is a way of describing the one decoder that `decoder.ts` builds.

export interface Architecture {
  /** As `config.json` has them, under `architectures` and `model_type`. */
  name: string;
  modelType: string;
  /** What the checkpoint calls each weight. A `#` stands for the layer's number. */
  weights: typeof LLAMA_WEIGHTS;
}

const LLAMA_WEIGHTS = {
  embedding: "model.embed_tokens",
  attentionNorm: "model.layers.#.input_layernorm",
  query: "model.layers.#.self_attn.q_proj",
  key: "model.layers.#.self_attn.k_proj",
  value: "model.layers.#.self_attn.v_proj",
  output: "model.layers.#.self_attn.o_proj",
  mlpNorm: "model.layers.#.post_attention_layernorm",
  gate: "model.layers.#.mlp.gate_proj",
  up: "model.layers.#.mlp.up_proj",
  down: "model.layers.#.mlp.down_proj",
  finalNorm: "model.norm",
  head: "lm_head",
};

export const ARCHITECTURES: Architecture[] = [{ name: "LlamaForCausalLM", modelType: "llama", weights: LLAMA_WEIGHTS }];
