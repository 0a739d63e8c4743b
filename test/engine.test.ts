import fc from "fast-check";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { writeInBatches } from "../src/capture/schedule.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { loadEngine } from "../src/models/runtime/engine.ts";
import { SequenceCache } from "../src/models/runtime/sequence-cache.ts";
import { Tokenizer } from "../src/models/runtime/tokenizer.ts";
import { largestGap } from "./support/numbers.ts";
import { scratch } from "./support/paths.ts";
import { writeTinyLlama } from "./support/tiny-llama.ts";

vi.stubEnv("THERMOSCOPE_CACHE", scratch());

describe.each(["paged", "panelled", "model"])("the %s back end", (graph) => {
  let engine: Awaited<ReturnType<typeof loadEngine>>;
  beforeAll(async () => {
    const { path, card } = await prepareModel(writeTinyLlama(scratch()), "fp32");
    engine = await loadEngine(path, card, "cpu", { graph });
  });

  test("lanes that step, wait, branch and leave have the logits of a fresh run", async () => {
    const { model } = engine;
    const turn = fc.array(fc.tuple(fc.nat(9), fc.constantFrom(0, 0, 0, 1, 20), fc.array(fc.nat(3), { maxLength: 2 })), {
      minLength: 1,
      maxLength: 4,
    });
    const split = (ids) => ({ context: ids.slice(0, 30), tokens: ids.slice(30) });
    const lanes = new SequenceCache(model, 2);
    await fc.assert(
      fc.asyncProperty(fc.array(turn, { maxLength: 8 }), async (turns) => {
        let sequences = [Array.from({ length: 40 }, (_, i) => i)];
        for (const changes of turns) {
          sequences = changes.map(([from, dropped, added]) => {
            const old = sequences[from % sequences.length];
            return [...old.slice(0, Math.max(1, old.length - dropped)), ...added];
          });
          for (const [i, logits] of (await lanes.logitsAfter(sequences.map(split))).entries()) {
            const row = model.open();
            expect(largestGap(logits, (await model.feed([{ row, tokens: sequences[i] }]))[0])).toBeLessThan(1e-4);
            model.free(row);
          }
        }
      }),
      { seed: 2, numRuns: 25 },
    );
    lanes.clear();
  });

  test("any mix of feeding, forking and freeing gives the logits of a fresh run", async () => {
    const { model } = engine;
    const tokens = fc.oneof(
      ...[1, 1, 45].map((maxLength) => fc.array(fc.nat(319), { minLength: 1, maxLength, size: "max" })),
    );
    const action = fc.record({
      kind: fc.constantFrom("open", "fork", "free", "step", "step", "some"),
      pick: fc.nat(999),
      tokens,
    });
    await fc.assert(
      fc.asyncProperty(fc.array(action, { minLength: 5, maxLength: 14 }), async (actions) => {
        const rows = [model.open()];
        for (const { kind, pick, tokens } of actions) {
          const row = rows[pick % rows.length];
          if (kind === "open") rows.push(model.open());
          if (kind === "fork") rows.push(model.fork(row, pick % (row.tokens.length + 1)));
          if (kind === "free" && rows.length > 1) model.free(rows.splice(rows.indexOf(row), 1)[0]);
          const fed = kind === "some" ? rows.filter((_, i) => (i + pick) % 2) : rows;
          const feeds = fed.map((row, i) => ({ row, tokens: kind === "step" || i % 2 ? [(pick + i) % 320] : tokens }));
          for (const [i, logits] of (await model.feed(feeds, "all")).entries()) {
            const fresh = model.open();
            const [all] = await model.feed([{ row: fresh, tokens: fed[i].tokens }], "all");
            model.free(fresh);
            expect(largestGap(logits, all.subarray(-320 * feeds[i].tokens.length))).toBeLessThan(1e-3);
          }
        }
        for (const row of rows) model.free(row);
      }),
      { numRuns: 15 },
    );
  });

  test("a trace is the same alone and in a batch that is refilled around it", async () => {
    const jobs = ["a", "a longer prompt, which runs past one page of the cache", "bb"].flatMap((text) => {
      const context = engine.tokenizer.encodePrompt(text);
      return [0.3, 1.5].map((temperature) => ({
        id: `${text}${temperature}`,
        context,
        sampler: { temperature },
        maxNewTokens: 3 + text.length / 2,
        seed: 1,
        stream: `@${temperature}`,
      }));
    });
    async function written(batchSize: number) {
      const ids = {};
      for await (const turn of writeInBatches(engine, jobs, batchSize)) {
        expect(turn.length).toBeLessThanOrEqual(batchSize);
        for (const { job, step } of turn) ids[job.id] = [...(ids[job.id] ?? []), step.id];
      }
      return ids;
    }
    const alone = await written(1);
    expect(Object.keys(alone)).toHaveLength(6);
    expect(await written(3)).toEqual(alone);
  });

  test.each([1, 4, 48])("a prompt is read once for all its traces, in batches of %i", async (batchSize) => {
    const jobs = ["One", "Two", "Three"].flatMap((text) => {
      const context = engine.tokenizer.encodePrompt(text);
      const job = { id: text, context, sampler: { temperature: 1 }, seed: 0 };
      return Array.from({ length: 10 }, (_, i) => ({ ...job, maxNewTokens: 1 + (i % 4), stream: `${i}` }));
    });
    const feed = vi.spyOn(engine.model, "feed");
    for await (const _ of writeInBatches(engine, jobs, batchSize));
    expect(feed.mock.calls.flatMap(([feeds]) => feeds.filter(({ tokens }) => tokens.length > 1))).toHaveLength(3);
    feed.mockRestore();
  });

  test("a prompt that spells a control token stays text", () => {
    const bytes = (text: string) => [...new TextEncoder().encode(text)];
    expect(engine.tokenizer.encodePrompt("é<|end|>")).toEqual([257, ...bytes("é<|end|>"), 256, 258]);
  });
});

describe("the loop", () => {
  const job = { id: "p@1", context: [1], sampler: { temperature: 1 }, maxNewTokens: 5, seed: 0, stream: "@1" };
  function scripted(...logits: number[][]) {
    const held = new Set();
    const open = () => [{ tokens: [] }].find((row) => held.add(row));
    const feed = async (feeds) =>
      feeds.map(({ row, tokens }) => row.tokens.push(...tokens) && Float32Array.from(logits.shift()));
    return {
      held,
      model: {
        open,
        fork: (row) => Object.assign(open(), { tokens: [...row.tokens] }),
        feed,
        free: (row) => held.delete(row),
      },
      spellToken: () => new Uint8Array(1),
      stopIds: [2],
    };
  }

  test("the end token is a position, and ends the trace", async () => {
    const turns = [];
    for await (const [{ step, end }] of writeInBatches(scripted([99, 0, 0], [0, 0, 99]), [job], 1))
      turns.push([step.id, end]);
    expect(turns).toEqual([
      [0, undefined],
      [2, "eos"],
    ]);
  });

  test.each([
    [[0, Number.NaN, 1], "not all finite"],
    [[0, Number.NEGATIVE_INFINITY, 1], "not all finite"],
    [[3, 3, 3], "all equal"],
  ])("logits %j stop the run, say so, and free its rows", async (bad, cause) => {
    const decoder = scripted([99, 0, 0], bad);
    const run = writeInBatches(decoder, [job], 1);
    await run.next();
    await expect(run.next()).rejects.toThrow(`the model failed at position 1 of p@1: the logits are ${cause}`);
    expect(decoder.held.size).toBe(0);
  });
});

test("SentencePiece spaces and byte tokens become their bytes", () => {
  const json = {
    added_tokens: [],
    normalizer: null,
    pre_tokenizer: null,
    post_processor: null,
    decoder: { type: "Sequence", decoders: [{ type: "ByteFallback" }, { type: "Fuse" }] },
    model: { type: "BPE", byte_fallback: true, vocab: { "▁é": 0, "<0x0A>": 1, "<0xE2>": 2 }, merges: [] },
  };
  expect([...Tokenizer.fromJson(json, {}).vocabulary().values()]).toEqual([" é", "\n", "<0xE2>"]);
});
