import { quantile } from "d3";
import { beforeAll, expect, test } from "vitest";
import { writeInBatches } from "../src/capture/schedule.ts";
import { mean } from "../src/math/aggregates.ts";
import { LogitLevels } from "../src/math/distribution.ts";
import { Histogram } from "../src/math/histogram.ts";
import { toDepth } from "../src/math/logits.ts";
import { randomStream } from "../src/math/random.ts";
import { Kernel } from "../src/metrics/kernel.ts";
import { ALPHAS, metricAt } from "../src/metrics/metrics.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { stepFrom } from "../src/models/runtime/draw.ts";
import { loadEngine } from "../src/models/runtime/engine.ts";
import { LiveModel } from "../src/models/runtime/live-model.ts";
import { checkEngine } from "../src/models/runtime/self-check.ts";
import { keptAt } from "../src/trace/sampler.ts";
import { parseSampler } from "../src/trace/sampler-spec.ts";
import { spellText } from "../src/trace/text.ts";
import { headSizeFor } from "../src/trace/trace.ts";
import { cases } from "./reference/pytorch-logprobs.json";
import { readAlone } from "./support/logits.ts";
import { exactLeakage, largestGap, logSoftmax } from "./support/numbers.ts";
import { CHECKPOINT } from "./support/paths.ts";
import { keepAsReference, sortTokens } from "./support/reference-cuts.ts";

async function load(dtype, graph = "paged") {
  const { path, card } = await prepareModel(CHECKPOINT, dtype);
  return loadEngine(path, card, "cpu", { graph });
}

/** The logits at every position of the three reference replies. */
async function replyLogits({ model }) {
  const positions = [];
  for (const { ids, prompt_length } of cases) positions.push(...(await readAlone(model, ids)).slice(prompt_length - 1));
  return positions;
}

let exact: Float32Array[];
beforeAll(async () => {
  const engine = await load("fp32");
  exact = await replyLogits(engine);
  await engine.dispose();
});

test.each(["paged", "model"])(
  "the fp32 %s graph matches PyTorch, alone and in a batch of unequal prompts",
  async (graph) => {
    const { model, tokenizer, dispose } = await load("fp32", graph);
    const check = (logits, { ids, logprobs }) => {
      const ours = logSoftmax(logits);
      expect(
        largestGap(
          ids.map((id) => ours[id]),
          logprobs,
        ),
      ).toBeLessThan(1e-3);
    };
    const points = cases.flatMap(({ ids, after }) =>
      after.map((point) => ({ ...point, context: ids.slice(0, point.tokens) })),
    );
    for (const point of points) {
      const row = model.open();
      check((await model.feed([{ row, tokens: point.context }]))[0], point);
      model.free(row);
    }
    const rows = points.map(() => model.open());
    await model.feed(points.map(({ context }, i) => ({ row: rows[i], tokens: context.slice(0, -1) })));
    const batch = await model.feed(points.map(({ context }, i) => ({ row: rows[i], tokens: context.slice(-1) })));
    for (const [i, point] of points.entries()) check(batch[i], point);

    for (const { prompt, ids, prompt_length } of cases)
      expect(tokenizer.encodePrompt(prompt)).toEqual(ids.slice(0, prompt_length));
    await dispose();
  },
);

test.each(["paged", "model", "panelled"])(
  "8 bits on the %s graph stay within a mean KL of 0.01 from fp32, with room",
  async (graph) => {
    const engine = await load("q8", graph);
    const divergences = (await replyLogits(engine)).map((logits, i) => {
      const [p, q] = [logSoftmax(exact[i]), logSoftmax(logits)];
      return p.reduce((sum, log, id) => sum + Math.exp(log) * (log - q[id]), 0);
    });
    await engine.dispose();
    console.log(`${graph}: mean KL ${mean(divergences).toFixed(4)} over ${divergences.length} positions`);
    expect(mean(divergences)).toBeLessThan(0.007);
  },
);

test("a row's logits do not depend on how long its neighbour is", async () => {
  const { model, dispose } = await load("q8");
  const text = model.open();
  await model.feed([{ row: text, tokens: Array.from({ length: 400 }, (_, i) => 100 + ((i * 7919) % 3000)) }]);
  async function beside(pages: number, otherPages: number) {
    const feeds = [pages, otherPages].map((count) => ({ row: model.fork(text, 32 * count - 3), tokens: [5] }));
    const [logits] = await model.feed(feeds);
    for (const { row } of feeds) model.free(row);
    return logits.slice(0, 100);
  }
  for (let pages = 1; pages < 12; pages++) expect(await beside(pages, 12)).toEqual(await beside(pages, 1));
  await dispose();
});

test("a lane has the very same logits whether it ran on, rested beside a branch, or was read again", async () => {
  const engine = await load("q8");
  const prompt = "Write a short story about a fox who finds a key.";
  const lane = (temperature, tokens = []) => ({
    tokens,
    sampler: { temperature },
    seed: 271740,
    stream: `@${temperature}`,
  });
  async function write(live, lanes, length) {
    let written = [];
    while (lanes[0].tokens.length < length) {
      ({ written } = await live.next(prompt, 50, lanes));
      for (const [i, { step }] of written.entries()) lanes[i].tokens.push(step.id);
    }
    return { tokens: lanes.at(-1).tokens, last: written.at(-1) };
  }
  const straight = await write(
    new LiveModel(engine),
    [0.3, 0.8, 1.5].map((t) => lane(t)),
    50,
  );

  const [live, lanes] = [new LiveModel(engine), [0.3, 0.8, 1.5].map((t) => lane(t))];
  await write(live, lanes, 22);
  const stopped = [...lanes[2].tokens];
  await write(live, [lane(2, lanes[1].tokens.slice(0, 10))], 15);
  expect(await write(live, lanes, 50)).toEqual(straight);
  expect(await write(new LiveModel(engine), [lane(1.5, stopped)], 50)).toEqual(straight);

  // Capture's scheduler, with other neighbours, writes the same text.
  const context = engine.tokenizer.encodePrompt(prompt);
  const jobs = [1.5, 1].map((t) => ({
    ...lane(t),
    id: `fox@${t}`,
    context,
    maxNewTokens: 50,
    ids: [],
  }));
  for await (const turn of writeInBatches(engine, jobs, 2)) for (const { job, step } of turn) job.ids.push(step.id);
  expect(jobs[0].ids).toEqual(straight.tokens);
  await engine.dispose();
});

test.each(["paged", "panelled", "model"])("the %s graph passes its self-check, with room", async (graph) => {
  const engine = await load("q8", graph);
  const divergence = await checkEngine(engine);
  console.log(`${graph}: ${divergence} nats from its known answers`);
  expect(engine.knownAnswers).toHaveLength(11);
  expect(divergence).toBeLessThan(graph === "model" ? 1e-5 : 0.01);
  await engine.dispose();
});

test("leakage from the buckets is within 0.005 of the exact vocabulary's", () => {
  const [histogram, kernel] = [new Histogram(), new Kernel()];
  const errors = { buckets: [], withRounding: [] };
  for (const logits of exact.filter((_, i) => i % 3 === 0)) {
    const raw = logits.slice().sort().reverse();
    const onGrid = raw.map((z) => -toDepth(z, raw[0]) / 64);
    for (const temperature of [0.8, 1.5, 3]) {
      kernel.measure(histogram.fill(logits).record(0, headSizeFor(temperature)), { temperature }, "full");
      for (const alpha of ALPHAS) {
        const ours = kernel.value(metricAt("leakage#", alpha));
        errors.buckets.push(Math.abs(ours - exactLeakage(onGrid, temperature, alpha / 100)));
        errors.withRounding.push(Math.abs(ours - exactLeakage(raw, temperature, alpha / 100)));
      }
    }
  }
  for (const [name, list] of Object.entries(errors)) {
    console.log(
      `${name}: ${list.length} errors, 99th percentile ${quantile(list, 0.99)}, largest ${Math.max(...list)}`,
    );
  }
  expect(Math.max(...errors.buckets)).toBeLessThan(0.005);
  // Rounding can move a token across the set's edge where p's mass is within a hair of α.
  expect(quantile(errors.withRounding, 0.99)).toBeLessThan(0.005);
});

test("each cut keeps the tokens that its reference does, and the stored logits come close to that", () => {
  const specs = [
    "top_n_sigma=1",
    "top_n_sigma=3",
    "top_p=0.9",
    "top_p=0.95,order=before",
    "min_p=0.1",
    "transformers",
    "llama.cpp",
    "top_n_sigma=2,top_k=300,top_p=0.9,min_p=0.01",
  ];
  const random = randomStream(1, "cuts");
  const errors = specs.map(() => []);
  for (const logits of exact.filter((_, i) => i % 12 === 0)) {
    const order = sortTokens(logits);
    for (const temperature of [0.7, 1.5, 3]) {
      for (const [i, spec] of specs.entries()) {
        const sampler = { ...parseSampler(spec), temperature };
        const wanted = keepAsReference(logits, sampler, order);
        const step = stepFrom(logits, sampler, random, () => new Uint8Array());
        expect(step.kept, `${spec} at T = ${temperature}`).toBe(wanted.length);
        expect([...step.ids.subarray(0, step.kept)]).toEqual(wanted.slice(0, step.ids.length));
        expect(wanted[step.rank - 1]).toBe(step.id);
        errors[i].push(Math.abs(keptAt(step, sampler, new LogitLevels()) / step.kept - 1));
      }
    }
  }
  for (const [i, spec] of specs.entries()) {
    console.log(`${spec}: ${errors[i].length} counts from stored logits are off by ${mean(errors[i])} on average`);
    // A bucket of the tail hides the spread of its own logits.
    expect.soft(mean(errors[i])).toBeLessThan(spec.includes("top_n_sigma") ? 0.3 : 0.1);
  }
});

test("the real model answers when cool, and reaches the deep tail when hot", async () => {
  const engine = await load("q8");
  const context = engine.tokenizer.encodePrompt("What is the capital of France?");
  const jobs = [0.1, 2].map((temperature) => ({
    id: `${temperature}`,
    context,
    sampler: { temperature },
    maxNewTokens: 30,
    seed: 0,
    stream: `@${temperature}`,
    steps: [],
  }));
  for await (const turn of writeInBatches(engine, jobs, 2)) for (const { job, step } of turn) job.steps.push(step);
  expect(spellText(jobs[0])).toContain("Paris");
  expect(Math.max(...jobs[1].steps.map((step) => step.rank))).toBeGreaterThan(10_000);
});
