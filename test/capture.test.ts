import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { planBatches } from "../src/capture/batches.ts";
import { cli, contentsOf, parseLines, run } from "./support/cli.ts";
import { ROOT, scratch, scratchFile } from "./support/paths.ts";
import { writeTinyLlama } from "./support/tiny-llama.ts";

vi.stubEnv("THERMOSCOPE_CACHE", scratch());
const tiny = writeTinyLlama(scratch());
const PROMPTS = join(ROOT, "prompts/prompts.jsonl");
const capture = (out: string, ...flags: string[]) =>
  ["capture", "--model", tiny, "--prompts", PROMPTS, "--out", out, "--limit", "3", "--max-new-tokens", "12"].concat(
    flags,
  );
const manifestOf = (study: string) => JSON.parse(readFileSync(join(study, "study.json"), "utf8"));

const study = join(scratch(), "study");
beforeAll(() => run(capture(study)));

test("a capture records its provenance, and every candidate's id, the tail and the true rank", async () => {
  expect(manifestOf(study)).toMatchObject({
    version: 1,
    temperatures: [0.3, 0.8, 1.5],
    provenance: [
      {
        weights_sha256: expect.stringMatching(/^\w{64}$/),
        dtype: "q8",
        device: "cpu",
        seed: 0,
        sampling: { top_k: 0 },
      },
    ],
  });
  const traces = parseLines(await run(["export", study]));
  expect(traces.map((trace) => trace.k)).toEqual([100, 100, 200, 100, 100, 200, 100, 100, 200]);
  for (const { k, steps } of traces) {
    for (const { id, ids, rank, tail } of steps) {
      expect(ids).not.toContain(null);
      expect(ids.indexOf(id) + 1).toBe(Math.min(rank, k + 1));
      expect(tail.counts.reduce((a, b) => a + b, k)).toBe(320);
    }
  }
});

test("a higher limit adds prompts, and the same or a lower one changes nothing", async () => {
  const grown = join(scratch(), "grown");
  await run(capture(grown, "--limit", "1"));
  const first = await run(["export", grown]);
  const before = contentsOf(grown);
  await run(capture(grown, "--limit", "1"));
  expect(contentsOf(grown)).toEqual(before);
  await run(capture(grown));
  expect(manifestOf(grown).prompts.map(({ traces }) => traces)).toEqual([3, 3, 3]);
  expect((await run(["export", grown])).startsWith(first)).toBe(true);
  const whole = contentsOf(grown);
  await run(capture(grown, "--limit", "1"));
  expect(contentsOf(grown)).toEqual(whole);
});

test("a damaged prompt is captured again, and a subset of the prompts keeps their order", async () => {
  const before = contentsOf(study);
  writeFileSync(join(study, "traces", `${manifestOf(study).prompts[1].hash}.parquet`), "PAR1");
  expect((await cli(capture(study))).stderr).toContain('prompt "scene-001" will be captured again');
  await run(capture(study, "--prompts", scratchFile(readFileSync(PROMPTS, "utf8").split("\n")[0])));
  expect(contentsOf(study)).toEqual(before);
});

test.each([
  [["--seed", "1"], /other settings \(seed 0, not 1\)/],
  [["--max-new-tokens", "13"], /max_new_tokens 12, not 13/],
  [["--temperatures", "0.3,0.8"], /temperatures \[0.3,0.8,1.5\], not \[0.3,0.8\]/],
  [["--dtype", "q4"], /dtype "q8", not "q4"/],
  [["--prompts", scratchFile('{"id":"story-001","text":"Another"}')], /prompt "story-001" had another text/],
  [["--temperatures", "0.3,-1"], /--temperatures: the temperature is -1/],
  [
    ["--prompts", scratchFile(`{"id":"a","text":"${"x".repeat(600)}"}`)],
    /traces.jsonl: line 1: the prompt takes 603 tokens/,
  ],
  [["--sampler", "top_k=50", "--sampler", "transformers"], /"top_k=50" and "transformers" are the same sampler/],
  [["--sampler", "xtc_probability=0.5"], /--sampler "xtc_probability=0.5": "xtc_probability" reorders tokens/],
  [["--sampler", "top_k=2", "--samples", "333"], /up to 1,000 traces of one prompt/],
  [["--prompts", "absent.jsonl"], /absent.jsonl: no such file/],
])("refuses %j, and leaves the study as it was", async (flags, message) => {
  const before = contentsOf(study);
  expect(await cli(capture(study, ...flags))).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
  expect(contentsOf(study)).toEqual(before);
});

test("a published set's prompt that the model has no room for is left out and counted", async () => {
  const out = join(scratch(), "study");
  const set = scratchFile(`{"prompt":"${"x".repeat(600)}"}\n{"prompt":"Hi"}`);
  const { stderr } = await cli(capture(out, "--prompts", set));
  expect(stderr).toMatch(/Left out: 1 prompt, .*line 1: the prompt takes 603 tokens/);
  expect(manifestOf(out).prompts.map(({ text }) => text)).toEqual(["Hi"]);
});

test("a folder that holds something else is left alone", async () => {
  const folder = scratch();
  writeFileSync(join(folder, "notes.txt"), "mine");
  expect((await cli(capture(folder))).code).toBe(1);
  expect(readdirSync(folder)).toEqual(["notes.txt"]);
});

test("a model with constant logits stops the capture", async () => {
  const dead = writeTinyLlama(scratch(), { edit: (name, values) => name === "model.norm" && values.fill(0) });
  const { code, stderr } = await cli(capture(join(scratch(), "dead"), "--model", dead));
  expect([code, stderr]).toEqual([1, expect.stringContaining("position 0 of story-001@0.3: the logits are all equal")]);
});

function planFor(card, prompts, machine, wanted?) {
  const contexts = Array.from({ length: prompts }, () => new Array(84));
  const jobs = contexts.flatMap((context) => new Array(3).fill({ context, maxNewTokens: 300 }));
  const { engines, threads, rows } = planBatches(card, jobs, wanted, { cores: 2, memory: 64e9, ...machine });
  return [engines, threads, rows];
}

test("the batch follows the memory at hand", () => {
  // SmolLM2-1.7B: 1.8 GB of weights, and 151 MB of cache for a row of 384 positions.
  const card = { files: { "weights-0.bin": 1.8e9 }, layers: 24, key_heads: 32, head_size: 64 };
  expect([1e9, 6e9, 64e9].map((memory) => planFor(card, 500, { memory }))).toEqual([
    [1, 2, 1],
    [1, 2, 13],
    [1, 2, 48],
  ]);
});

test("a small model gets several engines where cores, memory and work allow, and no core is left idle", () => {
  const card = { files: { "weights-0.bin": 0.14e9 }, layers: 30, key_heads: 3, head_size: 64 };
  expect(planFor(card, 500, {})).toEqual([2, 1, 24]);
  expect(planFor(card, 500, { cores: 16 })).toEqual([8, 2, 16]);
  expect(planFor(card, 16, { cores: 16 })).toEqual([2, 8, 24]);
  expect(planFor(card, 3, {})).toEqual([1, 2, 9]);
  expect(planFor(card, 500, { memory: 1e9 })).toEqual([1, 2, 33]);
  expect(planFor(card, 500, {}, 5)).toEqual([1, 2, 5]);
  expect(planFor(card, 500, {}, 64)).toEqual([2, 1, 32]);
});

const FOR_TWO_ENGINES = ["--limit", "16", "--max-new-tokens", "90"];

test("several engines write the same study as one, and a failure in one stops the capture with its cause", async () => {
  const [several, one] = [join(scratch(), "several"), join(scratch(), "one")];
  await run(capture(several, ...FOR_TWO_ENGINES));
  await run(capture(one, ...FOR_TWO_ENGINES, "--batch-size", "31"));
  expect(contentsOf(several)).toEqual(contentsOf(one));

  const dead = writeTinyLlama(scratch(), { edit: (name, values) => name === "model.norm" && values.fill(0) });
  const { code, stderr } = await cli(capture(join(scratch(), "dead"), ...FOR_TWO_ENGINES, "--model", dead));
  expect([code, stderr]).toEqual([1, expect.stringMatching(/position 0 of .*: the logits are all equal\n$/)]);
});
