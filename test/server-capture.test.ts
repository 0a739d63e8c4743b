import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { tokenizerFiles } from "../src/models/node/tokenizer-files.ts";
import { Tokenizer } from "../src/models/runtime/tokenizer.ts";
import { cli, contentsOf, parseLines, run } from "./support/cli.ts";
import { END, logitsAfter, mockVllm } from "./support/mock-vllm.ts";
import { CHECKPOINT, ROOT, scratch } from "./support/paths.ts";
import { writeTinyLlama } from "./support/tiny-llama.ts";

const SIZE = 2000;
const files = await tokenizerFiles(CHECKPOINT);
const vllm = await mockVllm(Tokenizer.fromJson(files.tokenizer, files.config), SIZE);
const defaults = { ...vllm.settings };
beforeEach(() => {
  Object.assign(vllm.settings, defaults);
  Object.assign(vllm.seen, { requests: [], mostRunning: 0, keys: new Set() });
});
afterAll(vllm.close);

/** Every capture here runs as on an Intel Mac, for which ONNX Runtime has no build. */
const ON_INTEL_MAC = { NODE_OPTIONS: `--require ${JSON.stringify(join(ROOT, "test/support/no-onnx-runtime.cjs"))}` };
const LENGTH = 12;
const fresh = () => join(scratch(), "study");
const capture = (out: string, ...more: string[]) =>
  cli(
    [
      "capture",
      "--server",
      `${vllm.url}/v1`,
      "--model",
      CHECKPOINT,
      "--prompts",
      join(ROOT, "prompts/prompts.jsonl"),
      "--limit",
      "4",
      "--max-new-tokens",
      `${LENGTH}`,
      "--out",
      out,
      ...more,
    ],
    { OPENAI_API_KEY: "not-for-this-server", VLLM_KEY: "secret", ...ON_INTEL_MAC },
  );
const isTrace = (request) => request.max_tokens === LENGTH;
const reference = fresh();

test("it records the true top K and the drawn token by id, with the head's mass, and keeps to its concurrency", async () => {
  expect(await capture(reference, "--concurrency", "3")).toMatchObject({ code: 0, stdout: `${reference}\n` });
  expect(vllm.seen.mostRunning).toBe(3);
  expect([...vllm.seen.keys].join()).not.toContain("not-for-this-server");
  const asked = vllm.seen.requests.filter(isTrace);
  expect(new Set(asked.map(({ seed }) => seed)).size).toBe(12);
  for (const request of asked) expect(request).toMatchObject({ top_k: -1, top_p: 1, min_p: 0, repetition_penalty: 1 });

  const traces = parseLines(await run(["export", reference]));
  expect(traces.map(({ k }) => k)).toEqual(Array(4).fill([100, 100, 200]).flat());
  expect(traces[0].provenance).toMatchObject({ model: "tiny", service: "vLLM" });
  for (const { steps, k, end } of traces) {
    expect(end).toBe(steps.at(-1).id === END ? "eos" : "length");
    steps.slice(1).forEach((step, i) => {
      const logits = logitsAfter(steps[i].id, SIZE);
      const order = [...logits.keys()].sort((a, b) => logits[b] - logits[a]);
      expect(step.ids).toEqual([...new Set([...order.slice(0, k), step.id])]);
      step.ids.forEach((id, j) => {
        expect(Math.abs(step.logits[j] - logits[id] + logits[order[0]])).toBeLessThan(1 / 127);
      });
      const mass = (ids) => ids.reduce((sum, id) => sum + Math.exp(logits[id]), 0);
      expect(step.head_mass).toBeCloseTo(mass(step.ids) / mass(order), 6);
    });
  }
  expect(traces.some(({ steps, k }) => steps.some(({ ids }) => ids.length > k))).toBe(true);
});

test.each([
  [{ maxLogprobs: 20 }, "--max-logprobs 200"],
  [{ mode: "processed_logprobs" }, "--logprobs-mode raw_logprobs"],
  [{ forcedTopK: 50 }, "--generation-config vllm"],
])("the probe stops at %o, and names %s", async (flags, remedy) => {
  Object.assign(vllm.settings, flags);
  const out = fresh();
  expect(await capture(out)).toMatchObject({ code: 1, stderr: expect.stringContaining(remedy) });
  expect(existsSync(out)).toBe(false);
  expect(vllm.seen.requests.filter(isTrace)).toEqual([]);
});

test("another tokenizer is refused, and raw logits give the same study less the mass", async () => {
  expect((await capture(fresh(), "--model", writeTinyLlama(scratch()), "--limit", "1")).stderr).toMatch(
    /another tokenizer/,
  );
  vllm.settings.mode = "raw_logits";
  const out = fresh();
  await capture(out, "--key-env", "VLLM_KEY");
  expect(await run(["export", out])).toBe((await run(["export", reference])).replace(/,"head_mass":[\d.]+/g, ""));
  expect(vllm.seen.keys).toContain("Bearer secret");
  expect(readFileSync(join(out, "study.json"), "utf8")).not.toMatch(/secret|127\.0|ada/);
});

test("a failed trace is retried with its seed, counted, and never drawn anew", async () => {
  let doomed: number;
  vllm.settings.intercept = (request) => {
    if (isTrace(request) && request.temperature === 1.5) doomed ??= request.seed;
    return request.seed === doomed ? [500, { error: { message: "NaN" } }] : undefined;
  };
  const out = fresh();
  const failed = await capture(out, "--retries", "2");
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining("1 trace failed (1 at T = 1.5)") });
  const asked = vllm.seen.requests.filter(isTrace);
  expect([asked.length, asked.filter(({ seed }) => seed === doomed).length]).toEqual([14, 3]);
  expect((await cli(["analyze", out])).stderr).toContain("1 trace failed");

  vllm.settings.intercept = defaults.intercept;
  expect((await capture(out)).code).toBe(0);
  expect(contentsOf(out)).toEqual(contentsOf(reference));
});

test("without ONNX Runtime, a local capture says what to do instead", async () => {
  const flags = ["--model", CHECKPOINT, "--prompts", join(ROOT, "prompts/prompts.jsonl"), "--out", fresh()];
  const { code, stderr } = await cli(["capture", ...flags], ON_INTEL_MAC);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/ONNX Runtime has no build .* capture with --server\n$/)]);
});

test("a rate limit and a cut reply cost no trace", async () => {
  const faults = [["cut"], undefined, ...Array(4).fill([429, { message: "Slow down" }])];
  vllm.settings.intercept = (request) => (isTrace(request) ? faults.shift() : undefined);
  const out = fresh();
  expect(await capture(out, "--retries", "1")).toMatchObject({ code: 0, stderr: expect.stringContaining("Waiting") });
  expect(contentsOf(out)).toEqual(contentsOf(reference));
});

test("a server that dies loses nothing, and the capture goes on to the same study", async () => {
  vllm.settings.intercept = (_, seen) => (seen.requests.filter(isTrace).length > 5 ? [0] : undefined);
  const out = fresh();
  const died = await capture(out, "--concurrency", "1", "--retries", "0");
  expect(died).toMatchObject({ code: 1, stderr: expect.stringContaining("the server does not answer") });
  expect(parseLines(await run(["export", out]))).toHaveLength(5);

  vllm.settings.intercept = defaults.intercept;
  vllm.seen.requests = [];
  await capture(out);
  expect(vllm.seen.requests.filter(isTrace)).toHaveLength(7);
  expect(contentsOf(out)).toEqual(contentsOf(reference));
});

/** No clear favourite, so that a cut keeps other tokens before temperature than after. */
const unsure = (_, size) =>
  Array.from({ length: size }, (_, id) => Math.max(-11 - id / 1e4, -0.25 * Math.abs(id - 100.3)));

test("each sampler and sample is asked for with its own cuts and seed, and recorded with them", async () => {
  vllm.settings.logitsAfter = unsure;
  const out = fresh();
  const flags = ["--sampler", "top_k=3,top_p=0.9", "--sampler", "min_p=0.5", "--samples", "2"];
  expect((await capture(out, "--limit", "1", "--temperatures", "0,1.5", ...flags)).code).toBe(0);
  const asked = vllm.seen.requests.filter(isTrace);
  expect(new Set(asked.map(({ seed }) => seed)).size).toBe(6);
  expect(new Set(asked.map((r) => `${[r.temperature, r.top_k, r.top_p, r.min_p, r.order]}`))).toEqual(
    new Set(["0,-1,1,0,", "1.5,-1,1,0.5,", "1.5,3,0.9,0,"]),
  );
  const traces = parseLines(await run(["export", out]));
  expect(traces.map(({ steps }) => steps[0].sampler?.min_p)).toEqual([
    undefined,
    undefined,
    0.5,
    0.5,
    undefined,
    undefined,
  ]);
  expect(traces.map(({ provenance }) => `${provenance.doubts ?? ""}`)).toEqual(["", "", ...Array(4).fill("truncated")]);
  expect(Math.max(...traces[4].steps.map(({ rank }) => rank))).toBe(3);
});

test.each([
  ["top_n_sigma=1", {}, "top-nσ needs the whole vocabulary"],
  ["llama.cpp", {}, "vLLM cuts only after temperature"],
  ["top_p=0.9,min_p=0.1", {}, "vLLM applies min-p ahead of top-p"],
  ["min_p=0.1", { min_p: 0 }, "it ignores min-p"],
  ["top_p=0.9", { order: "before" }, "it does not apply top-p after temperature"],
])("the sampler %s is refused where the server takes %j, since %s", async (spec, overridden, message) => {
  Object.assign(vllm.settings, { overridden, logitsAfter: overridden.order ? unsure : logitsAfter });
  const out = fresh();
  expect(await capture(out, "--sampler", spec)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(existsSync(out)).toBe(false);
});

test("the server is sent the system prompt's tokens, and the study records their text", async () => {
  const out = fresh();
  await capture(out, "--limit", "1", "--temperatures", "0.8", "--system", "Rhyme.");
  const [{ context_text, provenance }] = parseLines(await run(["export", out]));
  expect(context_text).toMatch(/^<\|im_start\|>system\nRhyme.<\|im_end\|>\n/);
  expect(provenance.system_prompt).toBe("Rhyme.");
  const tokenizer = Tokenizer.fromJson(files.tokenizer, files.config);
  expect(vllm.seen.requests.filter(isTrace).map(({ prompt }) => tokenizer.spellTokens(prompt))).toEqual([context_text]);
});
