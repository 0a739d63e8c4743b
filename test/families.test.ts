import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { GRAPHS } from "../src/models/card.ts";
import { readDecoderShape } from "../src/models/convert/config.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { loadEngine } from "../src/models/runtime/engine.ts";
import references from "./reference/tiny-families.json";
import { readAlone, readInBatch } from "./support/logits.ts";
import { largestGap } from "./support/numbers.ts";
import { scratch, TINY_FAMILIES } from "./support/paths.ts";

vi.stubEnv("THERMOSCOPE_CACHE", scratch());

const readConfig = (family: string) => JSON.parse(readFileSync(join(TINY_FAMILIES, family, "config.json"), "utf8"));
/** An undefined value takes its key out. */
const readShape = (family: string, changes) =>
  readDecoderShape(JSON.parse(JSON.stringify({ ...readConfig(family), ...changes })));

describe.each(Object.keys(references))("%s", (family) => {
  const { text, ids, parameters, after } = references[family];
  // The `model` graph runs only equally long rows together.
  const lengths = [...Object.keys(after).map(Number), 41, 41];

  test.each(Object.entries({ fp32: 1e-4, q8: 0.2, q4: 2 }))(
    "%s gives PyTorch's logits on every graph, alone and in a batch",
    async (dtype, tolerance) => {
      const { path, card } = await prepareModel(join(TINY_FAMILIES, family), dtype);
      expect(card.parameters).toBe(parameters);
      expect(card.known_answers).toHaveLength(11);
      for (const graph of GRAPHS) {
        const { model, tokenizer, dispose } = await loadEngine(path, card, "cpu", { graph });
        expect(tokenizer.encodePrompt(text)).toEqual(ids);
        const [alone, batch] = [await readAlone(model, ids), await readInBatch(model, ids, lengths)];
        for (const [i, length] of lengths.entries()) {
          for (const logits of [alone[length - 1], batch[i]]) {
            const sample = logits.filter((_, id) => id % 16 === 0);
            expect.soft(largestGap(sample, after[length]), `${graph}, ${length} tokens`).toBeLessThan(tolerance);
          }
        }
        await dispose();
      }
    },
  );
});

describe("a config", () => {
  const sliding = { use_sliding_window: true, sliding_window: 64, layer_types: undefined };

  test.each([
    ["mistral", { sliding_window: 511 }, /sliding_window shorter than the context.*511 of 512/],
    ["mistral", { sliding_window: 64, use_sliding_window: false }, /sliding_window shorter/],
    ["qwen2", { ...sliding, max_window_layers: 1 }, /sliding_window shorter/],
    ["qwen3", { ...sliding, layer_types: ["full_attention", "sliding_attention"] }, /sliding_window shorter/],
    ["smollm3", { ...sliding, max_window_layers: 28 }, /sliding_window shorter/],
    ["qwen3", { layer_types: ["linear_attention", "full_attention"] }, /layer_types/],
    ["qwen3", { rope_parameters: { full_attention: { rope_theta: 5 } } }, /rope_parameters for each type of layer/],
    ["qwen2", { partial_rotary_factor: 0.5 }, /partial_rotary_factor is 0.5/],
    ["qwen2", { rope_parameters: { partial_rotary_factor: 0.25 } }, /partial_rotary_factor is 0.25/],
    ["qwen2", { is_causal: false }, /is_causal is false/],
    ["qwen2", { per_layer_config: { 1: { intermediate_size: 8 } } }, /per_layer_config/],
    ["qwen2", { quantization_config: { quant_method: "awq" } }, /already quantized/],
    ["qwen2", { num_key_value_heads: undefined }, /2 attention heads cannot share 32/],
    ["qwen2", { architectures: ["Qwen2ForSequenceClassification"] }, /architecture is Qwen2ForSequenceClassification/],
    ["smollm3", { no_rope_layers: [1, 0] }, /no_rope_layers lists 2 of the 4 layers/],
    ["mistral", { hidden_act: "gelu" }, /the activation is gelu;/],
    ["gpt2", { activation_function: "gelu" }, /the activation is gelu;/],
    ["gpt2", { scale_attn_weights: false }, /scale_attn_weights is false/],
    ["gpt2", { scale_attn_by_inverse_layer_idx: true }, /scale_attn_by_inverse_layer_idx is true/],
    ["gpt2", { add_cross_attention: true }, /add_cross_attention is true/],
  ])("of %s with %j is refused by name", (family, changes, message) => {
    expect(() => readShape(family, changes)).toThrow(message);
  });

  test.each([
    ["llama", { architectures: ["LLaMAForCausalLM"] }, {}],
    ["mistral", { sliding_window: null, attention_bias: true }, {}],
    ["mistral", { sliding_window: undefined }, {}],
    ["qwen2", { ...sliding, use_sliding_window: false, max_window_layers: 1 }, {}],
    ["qwen2", { ...sliding, max_window_layers: 2 }, {}],
    ["qwen3", { head_dim: undefined, attention_bias: true }, { headSize: 128, biases: ["qkv", "output"] }],
    ["qwen3", { rope_parameters: undefined, rope_scaling: null, rope_theta: 5 }, { rope: { rope_theta: 5 } }],
    ["qwen3", { rope_scaling: { type: "linear", factor: 2 } }, { rope: { type: "linear", rope_theta: 10_000 } }],
    ["smollm3", { no_rope_layers: undefined, tie_word_embeddings: undefined }, {}],
    ["smollm3", { rope_parameters: undefined }, { rope: { rope_theta: 2_000_000 } }],
    ["smollm3", { no_rope_layers: null, no_rope_layer_interval: 2 }, { isRotary: [true, false, true, false] }],
    ["gpt2", { tie_word_embeddings: undefined, reorder_and_upcast_attn: true, n_inner: 48 }, { intermediate: 48 }],
  ])("of %s with %j is read as transformers reads it", (family, changes, differences) => {
    expect(readShape(family, changes)).toMatchObject({ ...readShape(family, {}), ...differences });
  });
});

test("a head that is said to be tied, but differs from the embedding, is refused", async () => {
  const folder = scratch();
  cpSync(join(TINY_FAMILIES, "llama"), folder, { recursive: true });
  writeFileSync(join(folder, "config.json"), JSON.stringify({ ...readConfig("llama"), tie_word_embeddings: true }));
  await expect(prepareModel(folder)).rejects.toThrow(/lm_head.weight differs from the embedding/);
});
