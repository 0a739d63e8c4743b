import { expect, test } from "vitest";
import { mean } from "../src/math/aggregates.ts";
import { divergence, logSoftmaxAt } from "../src/math/divergence.ts";
import { GRAPHS, OFFERED_MODELS } from "../src/models/card.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { loadEngine } from "../src/models/runtime/engine.ts";
import { checkEngine } from "../src/models/runtime/self-check.ts";
import { after, ids, text } from "./reference/gpt2-logprobs.json";
import { readAlone, readInBatch } from "./support/logits.ts";
import { largestGap } from "./support/numbers.ts";
import { GPT2_CHECKPOINT } from "./support/paths.ts";

const LENGTHS = [2, 41, 41, 66, ids.length];

async function* loadGraphs(dtype) {
  const { path, card } = await prepareModel(GPT2_CHECKPOINT, dtype);
  // The checkpoint's mask buffers are no parameters.
  expect(card.parameters).toBe(OFFERED_MODELS.get("openai-community/gpt2").parameters);
  for (const graph of GRAPHS) {
    const engine = await loadEngine(path, card, "cpu", { graph });
    yield { graph, engine };
    await engine.dispose();
  }
}

test("GPT-2 matches PyTorch in fp32, and its 8 bits stay within a mean KL of 0.01 from that, with room", async () => {
  const gap = (logits, position) => largestGap(logSoftmaxAt(logits, after[position].ids), after[position].logprobs);
  let exact: Float32Array[];
  for await (const { graph, engine } of loadGraphs("fp32")) {
    expect(engine.tokenizer.encodePrompt(text)).toEqual(ids);
    exact = await readAlone(engine.model, ids);
    const batch = await readInBatch(engine.model, ids, LENGTHS);
    expect(Math.max(...exact.map(gap)), graph).toBeLessThan(1e-3);
    expect(Math.max(...batch.map((logits, i) => gap(logits, LENGTHS[i] - 1))), graph).toBeLessThan(1e-3);
  }

  for await (const { graph, engine } of loadGraphs("q8")) {
    const divergences = (await readAlone(engine.model, ids)).map((logits, i) => divergence(exact[i], logits));
    console.log(`${graph}: mean KL ${mean(divergences).toFixed(4)} over ${divergences.length} positions`);
    expect(mean(divergences), graph).toBeLessThan(0.003);
    expect(await checkEngine(engine), graph).toBeLessThan(0.01);
    if (graph === "model") continue;
    // A row must not feel its neighbours.
    const [[alone], [beside]] = [
      await readInBatch(engine.model, ids, [66]),
      await readInBatch(engine.model, ids, [66, 2, 41, 66, 50]),
    ];
    expect(largestGap(alone, beside), graph).toBe(0);
  }
});
