import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cli, contentsOf, parseLines, run } from "./support/cli.ts";
import { exported, imported } from "./support/imports.ts";
import { scratch, scratchFile } from "./support/paths.ts";
import { writeTinyLlama } from "./support/tiny-llama.ts";

const STEP = { id: 49, token: "A", ids: [4590, 49, 33], logits: [21.5, 19.25, 18], tokens: ["Here", "A", "1"] };
const line = (trace = {}, step = {}) =>
  `${JSON.stringify({ prompt_id: "p", prompt: "Hi", temperature: 0.8, k: 3, text: "A", steps: [{ ...STEP, ...step }], ...trace })}\n`;

const roundTrip = async (jsonl: string) => exported(await imported({ "in.jsonl": jsonl }));
const firstStep = async (jsonl: string) => parseLines(await roundTrip(jsonl))[0].steps[0];

test("keeps each logit's distance from the top within 1/128, for any order, offset and name", async () => {
  const candidates = fc.uniqueArray(
    fc.record({
      id: fc.nat(200_000),
      logit: fc.double({ min: -900, max: 50, noNaN: true }),
      name: fc.string({ unit: "binary" }),
    }),
    { selector: (c) => c.id, minLength: 1, maxLength: 30 },
  );
  await fc.assert(
    fc.asyncProperty(fc.array(candidates, { minLength: 1, maxLength: 4 }), fc.nat(), async (lists, pick) => {
      const steps = lists.map((list) => ({
        id: list[pick % list.length].id,
        token: list[pick % list.length].name,
        ids: list.map((c) => c.id),
        logits: list.map((c) => c.logit),
        tokens: list.map((c) => c.name),
      }));
      const text = await roundTrip(line({ k: undefined, steps, prompt_id: "../\u2028x" }));
      parseLines(text)[0].steps.forEach((step, i) => {
        const top = Math.max(...steps[i].logits);
        for (const { id, logit, name } of lists[i]) {
          expect(Math.abs(step.logits[step.ids.indexOf(id)] - (logit - top))).toBeLessThanOrEqual(1 / 128);
          expect(id === step.id ? step.token : step.tokens[step.ids.indexOf(id)]).toBe(name);
        }
      });
      expect(await roundTrip(text)).toBe(text);
    }),
    { numRuns: 40 },
  );
});

test("keeps branches, changes of temperature, hidden logits, split characters and interleaved prompts", async () => {
  const steps = [
    { ...STEP, token: "\uFFFD", bytes: [0xc3], head_mass: 0.9 },
    { ...STEP, id: 7, token: "\uFFFD", bytes: [0xa9], hidden: true, sampler: { temperature: 1.2 } },
  ];
  const branch = {
    id: "b",
    parent: { id: "p@0.8", position: 1 },
    origin: "supplied",
    end: "stopped",
    provenance: { seed: 4, host: "x" },
  };
  const text = await roundTrip(line() + line({ prompt_id: "other" }) + line({ ...branch, steps, text: undefined }));
  const [, kept, other] = parseLines(text);
  expect(kept).toMatchObject({
    ...branch,
    text: "é",
    steps: [
      { bytes: [0xc3], head_mass: 0.9 },
      { hidden: true, sampler: { temperature: 1.2 } },
    ],
  });
  expect(other.prompt_id).toBe("other");
  expect(await roundTrip(text)).toBe(text);
});

test("one id may have different names at different steps", async () => {
  const steps = [STEP, { ...STEP, tokens: ["There", "A", "2"] }];
  expect(parseLines(await roundTrip(line({ steps })))[0].steps.map((step) => step.tokens)).toEqual(
    steps.map((step) => step.tokens),
  );
});

test("a sampled token past k is an append, whose rank is unknown", async () => {
  expect(await firstStep(line({ k: 1 }, { id: 33, token: "1" }))).toEqual({
    id: 33,
    token: "1",
    ids: [4590, 33],
    logits: [0, -3.5],
    tokens: ["Here", "1"],
  });
});

test("a whole vocabulary becomes a head and a tail", async () => {
  const logits = Array.from({ length: 1000 }, (_, id) => id / 64);
  const step = await firstStep(
    line({ k: undefined, full_vocabulary: true }, { id: 3, ids: logits.map((_, id) => id), logits, tokens: undefined }),
  );
  expect(step).toMatchObject({ rank: 997, ids: [...Array.from({ length: 100 }, (_, i) => 999 - i), 3] });
  expect(step.tail.counts.reduce((a, b) => a + b)).toBe(900);
});

test("a placeholder or a mask is left out and counted, and a masked vocabulary has no tail", async () => {
  const [trace] = parseLines(await roundTrip(line({}, { logits: [1, -9999, "X"] }).replace('"X"', "-Infinity")));
  expect(trace).toMatchObject({
    missing: { values: 2 },
    steps: [{ id: 49, hidden: true, ids: [4590], logits: [0] }],
  });
  const logits = Array.from({ length: 1000 }, (_, id) => (id < 50 ? -id : null));
  const masked = await firstStep(
    line({ k: undefined, full_vocabulary: true }, { ids: undefined, logits, tokens: undefined }),
  );
  expect([masked.ids.length, masked.tail]).toEqual([50, undefined]);
});

test("a byte-order mark, CRLF and blank lines change nothing", async () => {
  expect(await roundTrip(`\uFEFF\r\n${line().replace("\n", "\r\n")} \r\n`)).toBe(await roundTrip(line()));
});

test("--temperature and --tokenizer fill in what a file lacks", async () => {
  const file = scratchFile(
    line(
      { temperature: undefined, text: undefined },
      { id: 65, ids: [66, 65, 200], token: undefined, tokens: undefined },
    ),
  );
  const out = join(scratch(), "study");
  await run(["import", file, "--out", out, "--temperature", "0.7", "--tokenizer", writeTinyLlama(scratch())]);
  expect(parseLines(await run(["export", out]))[0]).toMatchObject({
    temperature: 0.7,
    text: "A",
    steps: [{ tokens: ["B", "A", "<0xC8>"] }],
  });
  expect((await cli(["analyze", out, "--scope", "full"])).stderr).toMatch(/the full scope needs the tail/);
});

test.each([
  [line().slice(0, 90), /line 2: not valid JSON, or cut short/],
  [line().replace("19.25", "NaN"), /line 2: column \d+: a value is NaN/],
  [line().replace("19.25", "1e999"), /line 2: step 0: logits\[1\] is Infinity/],
  [line({}, { logits: [1, "2", 0] }), /logits\[1\] is "2"/],
  [line({}, { logits: [null, -9999, -1e9] }), /no top candidate/],
  [line({}, { id: 5 }), /line 2: step 0: the sampled token 5 is not among "ids"/],
  [line({}, { ids: [49, 49, 33] }), /holds 49 twice/],
  [line({}, { ids: [49] }), /"ids" has 1 entries, but "logits" has 3/],
  [line({}, { rank: 1 }), /"rank" is 1, which the logits contradict/],
  [line({}, { sampler: { temperature: 1, typical_p: 0.5 } }), /typical_p/],
  [line({}, { tail: { logits: [20], counts: [4] } }), /must descend/],
  [line({ temperature: -1 }), /line 2: the temperature is -1/],
  [line({ temperature: undefined }), /--temperature/],
  [line({ prompt: " " }), /the prompt is empty/],
  [line({ prompt: "x".repeat(20_000) }), /the limit is 16000/],
  [line({ prompt: "Other" }), /had another text/],
  [line({ steps: [] }), /"steps" is empty/],
  [line({ temperature: 0.3 }), /line 2: duplicate trace "p@0.3", first seen at in.jsonl, line 1/],
  [line({ parent: { id: "lost", position: 0 } }), /line 2: its parent "lost" is in none of the files/],
  ["[1]", /line 2: this is neither a trace/],
])("refuses bad input %#", async (bad, message) => {
  await expect(roundTrip(line({ temperature: 0.3 }) + bad)).rejects.toThrow(message);
});

test("a failure is one line, leaves nothing behind, and touches no study", async () => {
  const folder = scratch();
  const [out, bad] = [join(folder, "study"), scratchFile(line() + line({ prompt_id: "q" }) + line())];
  const failed = await cli(["import", bad, "--out", out]);
  expect(failed).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^thermoscope: .*line 3: duplicate trace.*\n$/),
  });
  expect(readdirSync(folder)).toEqual([]);

  mkdirSync(out);
  await run(["import", scratchFile(line()), "--out", out]);
  const before = contentsOf(out);
  expect((await cli(["import", bad, "--out", out])).code).toBe(1);
  expect((await cli(["slim", out, "--out", out])).code).toBe(1);
  expect(contentsOf(out)).toEqual(before);
  expect(existsSync(join(folder, "study", ".lock"))).toBe(false);
});

test("--out may be a link to an empty folder", async () => {
  const [target, link] = [scratch(), join(scratch(), "link")];
  symlinkSync(target, link, "junction");
  await run(["import", scratchFile(line()), "--out", link]);
  expect(parseLines(await run(["export", target]))).toHaveLength(1);
});
