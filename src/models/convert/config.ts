import * as z from "zod/mini";
import { validate } from "../../util/validate.ts";
import { ARCHITECTURES } from "./architectures.ts";

/** Positions that a prepared model can hold. Its rotary tables grow with this, and a prompt's attention with its square. */
const MAX_CONTEXT = 4096;

const count = z.int().check(z.positive());
const positive = z.number().check(z.positive());
const stopIds = z.nullish(z.union([z.int(), z.array(z.int())]));

const ropeSchema = z.object({
  rope_type: z.optional(z.string()),
  type: z.optional(z.string()),
  rope_theta: z.optional(positive),
  factor: z.optional(positive),
  low_freq_factor: z.optional(positive),
  high_freq_factor: z.optional(positive),
  original_max_position_embeddings: z.optional(count),
});
export type RopeSettings = z.infer<typeof ropeSchema>;

const identitySchema = z.object({ model_type: z.optional(z.string()), architectures: z.nullish(z.array(z.string())) });

// The defaults are those of transformers' LlamaConfig.
const configSchema = z.object({
  vocab_size: count,
  hidden_size: count,
  intermediate_size: count,
  num_hidden_layers: count,
  num_attention_heads: count,
  num_key_value_heads: z.nullish(count),
  head_dim: z.nullish(count),
  hidden_act: z._default(z.string(), "silu"),
  max_position_embeddings: z._default(count, 2048),
  rms_norm_eps: z._default(positive, 1e-6),
  rope_theta: z._default(positive, 10000),
  rope_scaling: z.nullish(ropeSchema),
  /** Where transformers 5 writes both `rope_theta` and `rope_scaling`. */
  rope_parameters: z.nullish(ropeSchema),
  tie_word_embeddings: z._default(z.boolean(), false),
  attention_bias: z._default(z.boolean(), false),
  mlp_bias: z._default(z.boolean(), false),
  sliding_window: z.nullish(count),
  quantization_config: z.optional(z.unknown()),
});

export type DecoderShape = ReturnType<typeof readDecoderShape>;

/** Reads a `config.json`, and refuses by name whatever the graphs would compute wrongly. */
export function readDecoderShape(json: unknown) {
  const { model_type, architectures } = validate(identitySchema, json);
  const named = architectures?.[0];
  const architecture = ARCHITECTURES.find(
    ({ name, modelType }) => modelType === model_type && name === (named ?? name),
  );
  if (!architecture) {
    const known = ARCHITECTURES.map(({ name }) => name).join(", ");
    throw new Error(
      `the architecture is ${named ?? model_type ?? "unnamed"} (${model_type}); only ${known} can be converted`,
    );
  }
  const config = validate(configSchema, json);
  if (config.hidden_act !== "silu") throw new Error(`the activation is ${config.hidden_act}; only silu is supported`);
  if (config.attention_bias || config.mlp_bias) throw new Error("attention_bias and mlp_bias are not supported");
  if (config.quantization_config) throw new Error("these weights are already quantized; use the original ones");
  const context = Math.min(config.max_position_embeddings, MAX_CONTEXT);
  if ((config.sliding_window ?? context) < context)
    throw new Error("a sliding_window shorter than the context is not supported");
  const heads = config.num_attention_heads;
  const rope = config.rope_parameters ?? config.rope_scaling;
  return {
    architecture,
    vocabulary: config.vocab_size,
    hidden: config.hidden_size,
    intermediate: config.intermediate_size,
    layers: config.num_hidden_layers,
    heads,
    keyHeads: config.num_key_value_heads ?? heads,
    headSize: config.head_dim ?? config.hidden_size / heads,
    context,
    epsilon: config.rms_norm_eps,
    tied: config.tie_word_embeddings,
    rope: { ...rope, rope_theta: rope?.rope_theta ?? config.rope_theta },
  };
}

/** The end-of-sequence ids that a `config.json` or `generation_config.json` names. */
export function readStopIds(json: unknown): number[] {
  return [validate(z.object({ eos_token_id: stopIds }), json).eos_token_id ?? []].flat();
}
