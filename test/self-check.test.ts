import { beforeAll, expect, test, vi } from "vitest";
import { prepareModel } from "../src/models/node/prepare.ts";
import { loadEngine } from "../src/models/runtime/engine.ts";
import { checkEngine } from "../src/models/runtime/self-check.ts";
import { scratch } from "./support/paths.ts";
import { writeTinyLlama } from "./support/tiny-llama.ts";

vi.stubEnv("THERMOSCOPE_CACHE", scratch());

let engine: Awaited<ReturnType<typeof loadEngine>>;
beforeAll(async () => {
  const { path, card } = await prepareModel(writeTinyLlama(scratch(), { config: { tie_word_embeddings: false } }));
  engine = await loadEngine(path, card, "cpu", { graph: "model" });
});

/** The engine on a device that flattens the logits of some calls. They stay finite, and keep their order. */
function spoilt(isHit, changes = {}) {
  const feed = async (feeds, keep) => {
    const hit = isHit(feeds);
    return (await engine.model.feed(feeds, keep)).map((logits) => (hit ? logits.map((z) => 0.8 * z) : logits));
  };
  return { ...engine, model: Object.assign(Object.create(engine.model), { feed }), ...changes };
}

const FAULTS = {
  "a long prompt": (feeds) => feeds[0].tokens.length >= 32,
  "a scored text": (feeds) => feeds[0].tokens.length > 1 && feeds[0].row.tokens.length > 0,
  "several lanes": (feeds) => feeds.length > 1,
  "a single step": (feeds) => feeds.length === 1 && feeds[0].tokens.length === 1,
};

test("a sound device passes, with known answers and without", async () => {
  expect(await checkEngine(engine)).toBeLessThan(1e-5);
  expect(await checkEngine({ ...engine, knownAnswers: undefined })).toBeLessThan(1e-5);
});

test("a sound device still passes when a later release fills in the chat template otherwise", async () => {
  const tokenizer = { encodePrompt: (text) => engine.tokenizer.encodePrompt(`Today is Monday. ${text}`) };
  expect(await checkEngine({ ...engine, tokenizer })).toBeLessThan(1e-5);
  await expect(checkEngine({ ...engine, tokenizer, knownPrompt: undefined })).rejects.toThrow("known answers");
});

test.each(Object.keys(FAULTS))(
  "a device that is wrong only on %s fails, with known answers and without",
  async (name) => {
    await expect(checkEngine(spoilt(FAULTS[name]))).rejects.toMatchObject({
      name: "WrongNumbers",
      message: expect.stringContaining("from the model’s known answers"),
    });
    await expect(checkEngine(spoilt(FAULTS[name], { knownAnswers: undefined }))).rejects.toThrow("token by token");
  },
);

test("only known answers catch a device that is wrong in the same way everywhere", async () => {
  await expect(checkEngine(spoilt(() => true))).rejects.toThrow("known answers");
  expect(await checkEngine(spoilt(() => true, { knownAnswers: undefined }))).toBeLessThan(1e-5);
});
