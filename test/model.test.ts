import { readdirSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { GRAPHS, weightFiles } from "../src/models/card.ts";
import { convertCheckpoint } from "../src/models/convert/convert.ts";
import { quantize } from "../src/models/convert/quantize.ts";
import { modelsFolder, preparedModels } from "../src/models/node/cache.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { loadEngine } from "../src/models/runtime/engine.ts";
import pytorch from "./reference/tiny-logits.json";
import { largestGap } from "./support/numbers.ts";
import { scratch } from "./support/paths.ts";
import { TINY_VARIANTS, writeTinyLlama } from "./support/tiny-llama.ts";

beforeEach(() => {
  vi.unstubAllEnvs();
  vi.stubEnv("THERMOSCOPE_CACHE", scratch());
});

async function lastLogits(path: string, card, graph) {
  const { model } = await loadEngine(path, card, "cpu", { graph });
  const row = model.open();
  await model.feed([{ row, tokens: pytorch.ids.slice(0, -1) }]);
  const [logits] = await model.feed([{ row, tokens: pytorch.ids.slice(-1) }]);
  return logits.filter((_, id) => id % 16 === 0);
}

describe("conversion", () => {
  test.each(Object.keys(TINY_VARIANTS))("%s: every graph gives PyTorch's logits", async (name) => {
    const source = writeTinyLlama(scratch(), TINY_VARIANTS[name]);
    for (const [dtype, tolerance] of Object.entries({ fp32: 1e-4, q8: 0.25, q4: 1.5 })) {
      const { path, card } = await prepareModel(source, dtype);
      for (const graph of GRAPHS) {
        expect(largestGap(await lastLogits(path, card, graph), pytorch.logits[name]), `${dtype} ${graph}`).toBeLessThan(
          tolerance,
        );
      }
    }
  });

  test.each(["fp32", "q8"])("%s: matrices larger than a file are split, with the same logits", async (dtype) => {
    const [source, target] = [writeTinyLlama(scratch(), { config: { max_position_embeddings: 128 } }), scratch()];
    const card = await convertCheckpoint(source, target, dtype, () => {}, 6400);
    expect(Math.max(...weightFiles(card).map((file) => statSync(join(target, file)).size))).toBeLessThanOrEqual(6400);
    const whole = await prepareModel(source, dtype);
    for (const graph of GRAPHS) {
      expect(
        largestGap(await lastLogits(target, card, graph), await lastLogits(whole.path, whole.card, graph)),
      ).toBeLessThan(1e-4);
    }
  });

  test("a quantized weight is within one step of its value", () => {
    fc.assert(
      fc.property(
        fc.float32Array({ minLength: 32, maxLength: 32, min: -8, max: 8, noNaN: true }),
        fc.constantFrom(4, 8),
        (values, bits) => {
          const { codes, scales } = quantize(values, bits, 16);
          values.forEach((value, i) => {
            const code = bits === 8 ? codes[i] : (codes[i >> 1] >> (4 * (i & 1))) & 15;
            expect(Math.abs((code - 2 ** (bits - 1)) * scales[i >> 4] - value)).toBeLessThanOrEqual(
              1.001 * Math.abs(scales[i >> 4]) + 1e-37,
            );
          });
        },
      ),
    );
  });

  test.each([
    [{ config: { model_type: "gemma", architectures: ["GemmaForCausalLM"] } }, /the architecture is GemmaForCausalLM/],
    [{ config: { rope_scaling: { type: "yarn" } } }, /rope scaling is "yarn"/],
    [{ config: { sliding_window: 64 } }, /sliding_window shorter than the context/],
    [{ config: { num_hidden_layers: 3 } }, /lack model.layers.2/],
    [{ config: { intermediate_size: 256 } }, /has the shape \[128,64\], but config.json implies \[256,64\]/],
    [
      { edit: (name, values) => name.includes("up_proj") && values.fill(Number.NaN, 5, 6) },
      /up_proj.weight holds a value that is not finite/,
    ],
  ])("refuses a checkpoint that it would get wrong, and keeps nothing %#", async (options, message) => {
    await expect(prepareModel(writeTinyLlama(scratch(), options))).rejects.toThrow(message);
    expect(readdirSync(modelsFolder())).toEqual([]);
  });

  test("a truncated checkpoint is named, and a truncated or outdated model is made again", async () => {
    const source = writeTinyLlama(scratch());
    const first = await prepareModel(source);
    expect(first.card.dtype).toBe("q8");
    truncateSync(join(first.path, "onnx/weights-0.bin"), 100);
    expect(preparedModels()).toEqual([]);
    expect(await prepareModel(source)).toEqual(first);

    writeTinyLlama(source, { edit: (_, values) => values.reverse() });
    expect((await prepareModel(source)).card.weights_sha256).not.toBe(first.card.weights_sha256);
    truncateSync(join(source, "model.safetensors"), 50_000);
    await expect(prepareModel(source)).rejects.toThrow(/model.safetensors: the file is cut short/);
  });
});
