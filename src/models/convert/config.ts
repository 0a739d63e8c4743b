import * as z from "zod/mini";
import { validate } from "../../util/validate.ts";
import type { Architecture, Projection } from "./architectures/architecture.ts";
import { findArchitecture } from "./architectures/index.ts";

/** Positions that a prepared model can hold. Its rotary tables grow with this, and a prompt's attention with its square. */
const MAX_CONTEXT = 4096;

/** transformers' names for each function. */
const ACTIVATIONS = {
  silu: ["silu", "swish"],
  "tanh GELU": ["gelu_new", "gelu_fast", "gelu_pytorch_tanh"],
};

const count = z.int().check(z.positive());
const positive = z.number().check(z.positive());
const stopIds = z.nullish(z.union([z.int(), z.array(z.int())]));

const ropeSchema = z.looseObject({
  rope_type: z.optional(z.string()),
  type: z.optional(z.string()),
  rope_theta: z.optional(positive),
  factor: z.optional(positive),
  low_freq_factor: z.optional(positive),
  high_freq_factor: z.optional(positive),
  original_max_position_embeddings: z.optional(count),
  partial_rotary_factor: z.nullish(positive),
});
export type RopeSettings = z.infer<typeof ropeSchema>;

const fileSchema = z.looseObject({
  model_type: z.optional(z.string()),
  architectures: z.nullish(z.array(z.string())),
});
type ConfigFile = z.infer<typeof fileSchema>;

// Each architecture has defaults of its own. Those here are for one that lacks the setting altogether.
const settingsSchema = z.object({
  vocab_size: count,
  hidden_size: count,
  intermediate_size: z.nullable(count),
  num_hidden_layers: count,
  num_attention_heads: count,
  num_key_value_heads: z.nullish(count),
  head_dim: z.nullish(count),
  hidden_act: z.string(),
  max_position_embeddings: count,
  rms_norm_eps: positive,
  tie_word_embeddings: z.boolean(),
  attention_bias: z.optional(z.boolean()),
  mlp_bias: z.optional(z.boolean()),
  rope_theta: z._default(positive, 10_000),
  rope_scaling: z.nullish(ropeSchema),
  /** Where transformers 5 writes both `rope_theta` and `rope_scaling`. */
  rope_parameters: z.nullish(ropeSchema),
  original_max_position_embeddings: z.nullish(count),
  partial_rotary_factor: z.nullish(positive),
  /** Despite its name, this is 1 for each layer that has the rotary embedding. */
  no_rope_layers: z.nullish(z.array(z.int())),
  no_rope_layer_interval: z.optional(count),
  sliding_window: z.nullish(z.int()),
  use_sliding_window: z._default(z.boolean(), true),
  /** How many of the first layers have no window. */
  max_window_layers: z._default(z.int(), 0),
  layer_types: z.nullish(z.array(z.enum(["full_attention", "sliding_attention"]))),
});
type Settings = z.infer<typeof settingsSchema>;

function readSettings(file: ConfigFile, { settings, keys }: Architecture): Settings {
  const values = Object.entries(settings).map(([setting, fallback]) => {
    const key = keys?.[setting] ?? setting;
    return [setting, key in file ? file[key] : fallback];
  });
  return validate(settingsSchema, Object.fromEntries(values));
}

function refuseUnsupported(file: ConfigFile, architecture: Architecture, settings: Settings, context: number): void {
  const activations = ACTIVATIONS[architecture.activation];
  if (!activations.includes(settings.hidden_act)) {
    throw new Error(`the activation is ${settings.hidden_act}; only ${activations.join(", ")} are supported`);
  }
  if (file.quantization_config) throw new Error("these weights are already quantized; use the original ones");
  if (file.per_layer_config) throw new Error("per_layer_config is not supported; all layers must have one shape");
  for (const [key, wanted] of Object.entries({ is_causal: true, ...architecture.requires })) {
    if (key in file && file[key] !== wanted) throw new Error(`${key} is ${file[key]}; only ${wanted} is supported`);
  }
  const slides =
    settings.layer_types?.includes("sliding_attention") ??
    (settings.use_sliding_window && settings.num_hidden_layers > settings.max_window_layers);
  const window = settings.sliding_window ?? context;
  if (slides && window < context) {
    throw new Error(`a sliding_window shorter than the context is not supported (${window} of ${context} positions)`);
  }
}

/** Where a setting is given in two places, the one that transformers uses wins. */
function readRope(settings: Settings) {
  const rope = [settings.rope_scaling, settings.rope_parameters].find((given) => Object.keys(given ?? {}).length > 0);
  if (rope?.full_attention || rope?.sliding_attention) {
    throw new Error("rope_parameters for each type of layer are not supported");
  }
  const rotated = rope?.partial_rotary_factor ?? settings.partial_rotary_factor ?? 1;
  if (rotated !== 1) throw new Error(`partial_rotary_factor is ${rotated}; only 1 is supported`);
  return {
    ...rope,
    rope_theta: rope?.rope_theta ?? settings.rope_theta,
    original_max_position_embeddings:
      settings.original_max_position_embeddings ??
      rope?.original_max_position_embeddings ??
      settings.max_position_embeddings,
  };
}

/** For each layer, whether it rotates its queries and keys. */
function listRotaryLayers(architecture: Architecture, settings: Settings): boolean[] {
  const { num_hidden_layers: length, no_rope_layers: flags, no_rope_layer_interval: interval } = settings;
  if (flags && flags.length < length) throw new Error(`no_rope_layers lists ${flags.length} of the ${length} layers`);
  return Array.from({ length }, (_, i) => {
    if (architecture.weights.positions) return false;
    return flags ? flags[i] !== 0 : !interval || (i + 1) % interval !== 0;
  });
}

function listBiases({ biases = [] }: Architecture, settings: Settings): Projection[] {
  return biases.concat(settings.attention_bias ? ["qkv", "output"] : [], settings.mlp_bias ? ["up", "down"] : []);
}

export type DecoderShape = ReturnType<typeof readDecoderShape>;

/** Reads a `config.json`, and refuses by name whatever the graphs would compute wrongly. */
export function readDecoderShape(json: unknown) {
  const file = validate(fileSchema, json);
  const architecture = findArchitecture(file.model_type, file.architectures?.[0]);
  const settings = readSettings(file, architecture);
  const context = Math.min(settings.max_position_embeddings, MAX_CONTEXT);
  refuseUnsupported(file, architecture, settings, context);
  const heads = settings.num_attention_heads;
  const keyHeads = settings.num_key_value_heads ?? heads;
  if (heads % keyHeads) throw new Error(`${heads} attention heads cannot share ${keyHeads} num_key_value_heads evenly`);
  return {
    architecture,
    vocabulary: settings.vocab_size,
    hidden: settings.hidden_size,
    intermediate: settings.intermediate_size ?? 4 * settings.hidden_size,
    layers: settings.num_hidden_layers,
    heads,
    keyHeads,
    headSize: settings.head_dim ?? Math.floor(settings.hidden_size / heads),
    /** The positions that it was trained on. A prepared model holds `context` of them. */
    positions: settings.max_position_embeddings,
    context,
    epsilon: settings.rms_norm_eps,
    tied: settings.tie_word_embeddings,
    biases: listBiases(architecture, settings),
    rope: readRope(settings),
    isRotary: listRotaryLayers(architecture, settings),
  };
}

/** The widths of a token's queries, keys and values. */
export function listQkvWidths({ heads, keyHeads, headSize }: DecoderShape): number[] {
  return [heads, keyHeads, keyHeads].map((count) => count * headSize);
}

/** The end-of-sequence ids that a `config.json` or `generation_config.json` names. */
export function readStopIds(json: unknown): number[] {
  return [validate(z.object({ eos_token_id: stopIds }), json).eos_token_id ?? []].flat();
}
