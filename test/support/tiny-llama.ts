import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomStream } from "../../src/math/random.ts";

const TEMPLATE =
  "{% for m in messages %}<|user|>{{ m['content'] }}<|end|>{% endfor %}{% if add_generation_prompt %}<|model|>{% endif %}";
const SPECIALS = ["<|end|>", "<|user|>", "<|model|>"];

export const LLAMA3_ROPE = {
  rope_type: "llama3",
  factor: 8,
  low_freq_factor: 1,
  high_freq_factor: 4,
  original_max_position_embeddings: 32,
};

/** A byte-level tokenizer with no merges: ids 0 to 255 are the bytes. */
function tokenizer() {
  let spare = 256;
  const letter = (byte: number) =>
    String.fromCharCode((byte > 32 && byte < 127) || (byte > 160 && byte !== 173) ? byte : spare++);
  const byteLevel = { type: "ByteLevel", add_prefix_space: false, trim_offsets: true, use_regex: true };
  const flags = { single_word: false, lstrip: false, rstrip: false, normalized: false, special: true };
  return {
    version: "1.0",
    added_tokens: SPECIALS.map((content, i) => ({ id: 256 + i, content, ...flags })),
    normalizer: null,
    pre_tokenizer: byteLevel,
    post_processor: null,
    decoder: byteLevel,
    model: {
      type: "BPE",
      vocab: Object.fromEntries(Array.from({ length: 256 }, (_, byte) => [letter(byte), byte])),
      merges: [],
    },
  };
}

/** Every value is a multiple of 1/256 up to 1, which all three types hold exactly. */
const ENCODERS = {
  F32: (values: Float32Array) => values,
  BF16: (values: Float32Array) => Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16),
  F16: (values: Float32Array) =>
    Uint16Array.from(new Uint32Array(values.buffer), (bits) =>
      bits << 1 ? ((bits >>> 16) & 0x8000) | ((((bits >>> 23) & 255) - 112) << 10) | ((bits >>> 13) & 1023) : 0,
    ),
};

function safetensors(tensors: [string, number[], Float32Array][], dtype: keyof typeof ENCODERS): Buffer {
  const header: Record<string, unknown> = { __metadata__: { format: "pt" } };
  let offset = 0;
  const data = tensors.map(([name, shape, values]) => {
    const bytes = Buffer.from(ENCODERS[dtype](values).buffer);
    header[name] = { dtype, shape, data_offsets: [offset, offset + bytes.length] };
    offset += bytes.length;
    return bytes;
  });
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...data]);
}

const TINY = { vocab_size: 320, hidden_size: 64, intermediate_size: 128 };

interface TinyOptions {
  sizes?: typeof TINY;
  config?: Record<string, unknown>;
  layers?: number;
  shards?: number;
  dtype?: keyof typeof ENCODERS;
  /** May change a tensor's values. */
  edit?: (name: string, values: Float32Array) => void;
}

/** Writes a small Llama checkpoint with seeded random weights, and returns its folder. */
export function writeTinyLlama(
  folder: string,
  { config: extra, sizes = TINY, layers = 2, shards = 1, dtype = "F32", edit }: TinyOptions = {},
) {
  const config = {
    architectures: ["LlamaForCausalLM"],
    model_type: "llama",
    ...sizes,
    num_hidden_layers: layers,
    num_attention_heads: 4,
    num_key_value_heads: 2,
    max_position_embeddings: 512,
    rms_norm_eps: 1e-5,
    eos_token_id: 256,
    tie_word_embeddings: true,
    ...extra,
  };
  const { vocab_size: vocabulary, hidden_size: hidden, intermediate_size: inner } = sizes;
  const headSize = (config as { head_dim?: number }).head_dim ?? hidden / config.num_attention_heads;
  const [queries, keys] = [config.num_attention_heads * headSize, config.num_key_value_heads * headSize];
  const parts = {
    input_layernorm: [hidden],
    post_attention_layernorm: [hidden],
    "self_attn.q_proj": [queries, hidden],
    "self_attn.k_proj": [keys, hidden],
    "self_attn.v_proj": [keys, hidden],
    "self_attn.o_proj": [hidden, queries],
    "mlp.gate_proj": [inner, hidden],
    "mlp.up_proj": [inner, hidden],
    "mlp.down_proj": [hidden, inner],
  };
  const shapes = Object.entries({
    "model.embed_tokens": [vocabulary, hidden],
    "model.norm": [hidden],
    ...(config.tie_word_embeddings ? {} : { lm_head: [vocabulary, hidden] }),
  }).concat(
    [...Array(layers).keys()].flatMap((i) =>
      Object.entries(parts).map(([part, shape]) => [`model.layers.${i}.${part}`, shape]),
    ),
  );
  const tensors = shapes.map(([name, shape]): [string, number[], Float32Array] => {
    const random = randomStream(0, name);
    const [low, span] = shape.length === 1 ? [128, 128] : shape[0] === vocabulary ? [-128, 256] : [-64, 128];
    const values = Float32Array.from(
      { length: shape[0] * (shape[1] ?? 1) },
      () => (low + Math.floor(random() * span)) / 256,
    );
    edit?.(name, values);
    return [`${name}.weight`, shape, values];
  });

  mkdirSync(folder, { recursive: true });
  const json = (name: string, value: unknown) => writeFileSync(join(folder, name), JSON.stringify(value));
  json("config.json", config);
  json("tokenizer.json", tokenizer());
  json("tokenizer_config.json", { tokenizer_class: "PreTrainedTokenizer", eos_token: "<|end|>" });
  writeFileSync(join(folder, "chat_template.jinja"), TEMPLATE);
  const fileOf = (i: number) =>
    shards > 1 ? `model-${(i % shards) + 1}-of-${shards}.safetensors` : "model.safetensors";
  for (let shard = 0; shard < shards; shard++) {
    writeFileSync(
      join(folder, fileOf(shard)),
      safetensors(
        tensors.filter((_, i) => i % shards === shard),
        dtype,
      ),
    );
  }
  if (shards > 1)
    json("model.safetensors.index.json", {
      metadata: {},
      weight_map: Object.fromEntries(tensors.map(([name], i) => [name, fileOf(i)])),
    });
  return folder;
}

/** The variants whose PyTorch logits are in `test/reference/tiny-logits.json`. */
export const TINY_VARIANTS: Record<string, TinyOptions> = {
  tied: {},
  "untied, sharded, bf16, llama3 rope": {
    shards: 3,
    dtype: "BF16",
    config: { tie_word_embeddings: false, rope_theta: 5000, rope_scaling: LLAMA3_ROPE },
  },
  "f16, linear rope_parameters": {
    dtype: "F16",
    config: { rope_parameters: { rope_type: "linear", factor: 2, rope_theta: 300 } },
  },
};
