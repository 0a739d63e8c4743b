import fc from "fast-check";
import { expect, test } from "vitest";
import { readTraceJson } from "../src/importers/trace-jsonl/read.ts";
import { traceLine } from "../src/importers/trace-jsonl/write.ts";
import { randomStream } from "../src/math/random.ts";
import { computeFeatures, FEATURE_IDS } from "../src/metrics/features.ts";
import { metricValue } from "../src/metrics/format-metric.ts";
import { readPosition } from "../src/metrics/inspection.ts";
import { METRIC } from "../src/metrics/metrics.ts";
import { stepFrom } from "../src/models/runtime/draw.ts";
import { studyCaveats } from "../src/study/manifest.ts";
import { loadSummaries } from "../src/study/summaries.ts";
import { CUTS } from "../src/trace/cuts.ts";
import { atTemperature, plainSampler, samplerSchema, truncationName } from "../src/trace/sampler.ts";
import { PRESETS, parseSampler, printSampler } from "../src/trace/sampler-spec.ts";
import { utf8 } from "../src/util/strings.ts";
import { validate } from "../src/util/validate.ts";
import { exported, imported } from "./support/imports.ts";
import { logSoftmax } from "./support/numbers.ts";
import { keepAsReference } from "./support/reference-cuts.ts";
import { SHAPES } from "./support/replies.ts";

const spellToken = (id: number) => utf8(`t${id}`);
const read = (logits, sampler, next = 0, temperature = sampler.temperature) => {
  const step = stepFrom(logits, sampler, next, spellToken);
  return readPosition(step, atTemperature({ ...sampler, kept: step.kept }, temperature), { scope: "full", alpha: 90 });
};

/** p is 0.64, 0.16, 0.16, 0.04, so the plausible set is the first three. At T = 2, q is 4/9, 2/9, 2/9, 1/9. */
const FOUR = Float32Array.from([0.64, 0.16, 0.16, 0.04], Math.log);

test.each([
  [{}, 4, [4 / 9, 1 / 9]],
  [{ top_k: 2 }, 2, [4 / 6, 0]],
  [{ top_k: 9 }, 4, [4 / 9, 1 / 9]],
  [{ top_p: 0.7, order: "before" }, 2, [4 / 6, 0]],
  [{ top_p: 0.7 }, 3, [4 / 8, 0]],
  [{ top_p: 0.9 }, 4, [4 / 9, 1 / 9]],
  [{ min_p: 0.3, order: "before" }, 1, [1, 0]],
  [{ min_p: 0.3 }, 3, [4 / 8, 0]],
  // The logits lie 0, 1, 1 and 2 times log 4 below the top, so σ is 0.707 of that.
  [{ top_n_sigma: 1.4 }, 1, [1, 0]],
  [{ top_n_sigma: 1.5 }, 3, [4 / 8, 0]],
  // Top-p sees what top-k has left: 4/8 + 2/8 reach 0.7, where 4/9 + 2/9 did not.
  [{ top_k: 3, top_p: 0.7 }, 2, [4 / 6, 0]],
])("%j at T = 2 keeps %i of four tokens", (cuts, kept, [top, leakage]) => {
  const { kernel, ...reading } = read(FOUR, { temperature: 2, ...cuts });
  expect(kernel.q.kept).toBe(kept);
  expect(kernel.value(METRIC.top1_q)).toBeCloseTo(top, 2);
  expect(reading.leakage).toBeCloseTo(leakage, leakage ? 2 : 15);
  expect(reading.outsideP).toBeCloseTo(0.04, 2);
});

test("what truncation leaves undefined says so, and the rest stays finite", () => {
  const { kernel } = read(FOUR, { temperature: 2, top_k: 2 }, 2);
  const shown = (id) => metricValue(METRIC[id], kernel.value(METRIC[id]));
  expect([shown("kl_pq"), shown("chosen_q"), shown("leakage90")]).toEqual(["undefined", "0%: cut", "0%"]);
  expect(kernel.values.filter((value) => !Number.isFinite(value)).length).toBe(1);
  expect(kernel.value(METRIC.kl_qp)).toBeCloseTo((2 / 3) * Math.log(2 / 3 / 0.64) + Math.log(1 / 3 / 0.16) / 3, 2);
  expect(kernel.value(METRIC.tv)).toBeCloseTo(0.2, 2);
});

test("the slider moves a cut that comes after temperature, and not one that comes before", () => {
  expect(read(FOUR, { temperature: 2, top_p: 0.7 }, 0, 0.5).kernel.q.kept).toBe(1);
  expect(read(FOUR, { temperature: 2, top_p: 0.7, order: "before" }, 0, 0.5).kernel.q.kept).toBe(2);
});

const zipf = Float32Array.from({ length: 5000 }, (_, i) => 20 - 1.3 * Math.log(i + 1));

test("cuts in the tail match their plain definition, and leakage is the share of real draws that land outside", () => {
  const samplers = fc.record(
    {
      temperature: fc.constantFrom(0.8, 1.5, 2.5),
      top_k: fc.integer({ min: 1, max: 4000 }),
      top_p: fc.constantFrom(0.5, 0.95, 0.99),
      min_p: fc.constantFrom(0.0001, 0.002, 0.05),
      order: fc.constantFrom("before", "after"),
    },
    { requiredKeys: ["temperature", "top_k"] },
  );
  const check = (sampler) => {
    const seen = logSoftmax(zipf.subarray(0, sampler.top_k), sampler.order === "before" ? 1 : sampler.temperature);
    let [kept, mass] = [0, 0];
    while (
      kept < seen.length &&
      mass < (sampler.top_p ?? 2) &&
      Math.exp(seen[kept] - seen[0]) >= (sampler.min_p ?? 0)
    ) {
      mass += Math.exp(seen[kept++]);
    }
    const { step, leakage, width } = read(zipf, sampler);
    expect(Math.abs(step.kept - kept)).toBeLessThanOrEqual(1 + kept / 100);
    const random = randomStream(3, "draws");
    const ranks = Array.from({ length: 1500 }, () => stepFrom(zipf, sampler, random, spellToken).rank);
    expect(Math.max(...ranks)).toBeLessThanOrEqual(step.kept);
    expect(Math.abs(ranks.filter((rank) => rank > width).length / ranks.length - leakage)).toBeLessThan(0.045);
  };
  fc.assert(fc.property(samplers, check), { seed: 5, numRuns: 15 });
});

test("settings, cuts, picks and a K that changes along a trace survive trace JSONL", () => {
  const hot = { temperature: 1.5, top_p: 0.99, order: "after" };
  const steps = [
    { ...stepFrom(zipf, { temperature: 0.8 }, 100, spellToken), picked: true },
    { ...stepFrom(zipf, hot, 200, spellToken), sampler: hot },
  ];
  const trace = {
    id: "a",
    promptId: "p",
    temperature: 0.8,
    k: 100,
    origin: "sampled",
    text: "",
    provenance: {},
    steps,
  };
  expect(steps.map((step) => step.head.length)).toEqual([100, 200]);
  expect(readTraceJson(JSON.parse(traceLine({ id: "p" }, trace, new Map())), { vocabulary: new Map() }).trace).toEqual(
    trace,
  );
});

test.each(CUTS)("$name is named, spelt and switched off as its row says", ({ key, name, off, menu }) => {
  const value = menu.min + menu.step;
  const [on, none] = [value, off].map((v) => validate(samplerSchema, { temperature: 2, [key]: v }));
  expect([plainSampler(on), plainSampler(none)]).toEqual([{ ...on, order: "after" }, { temperature: 2 }]);
  expect([truncationName(on), truncationName(none)]).toEqual([expect.stringContaining(`${name} ${value}`), ""]);
  expect(() => validate(samplerSchema, { temperature: 2, [key]: -1 })).toThrow(key);
});

test("a cut keeps the very tokens that its reference does, however close the logits are", () => {
  const cases = fc.record({
    logits: fc.uniqueArray(fc.integer({ min: -3000, max: 3000 }), { minLength: 2, maxLength: 300, size: "max" }),
    scale: fc.constantFrom(1e-5, 1e-3, 0.1),
    sampler: fc.record(
      {
        temperature: fc.constantFrom(0.02, 0.7, 3),
        top_n_sigma: fc.constantFrom(0.53, 1.07, 3.1),
        top_k: fc.integer({ min: 1, max: 400 }),
        top_p: fc.constantFrom(0.013, 0.517, 0.953),
        min_p: fc.constantFrom(0.001, 0.3, 1),
        order: fc.constantFrom("before", "after"),
      },
      { requiredKeys: ["temperature"] },
    ),
  });
  const check = ({ logits, scale, sampler }) => {
    const values = Float32Array.of(...logits.map((z) => z * scale), -1.23456);
    const { kept = values.length } = stepFrom(values, sampler, 0, spellToken);
    expect(kept).toBe(keepAsReference(values, sampler).length);
  };
  fc.assert(fc.property(cases, check), { seed: 1, numRuns: 1000 });
});

test("greedy takes the top token by any margin, and q is all on it, whatever the cuts", () => {
  const random = randomStream(1, "greedy");
  for (const cuts of [{}, { top_k: 3 }, { top_p: 0.9 }, { min_p: 0.1, order: "before" }]) {
    const sampler = { temperature: 0, ...cuts };
    expect(stepFrom(Float32Array.of(1, 1.0001, -3), sampler, random, spellToken).id).toBe(1);
    const { kernel } = read(FOUR, sampler);
    const values = (...ids) => ids.map((id) => kernel.value(METRIC[id]));
    expect(values("top1_q", "chosen_q", "margin_q", "n99_q", "entropy_q", "leakage90")).toEqual([1, 1, 1, 1, 0, 0]);
    expect(values("kl_qp", "tv", "hellinger", "kl_pq")).toEqual([
      expect.closeTo(-Math.log(0.64), 2),
      expect.closeTo(0.36, 2),
      expect.closeTo(Math.sqrt(1 - 0.8), 2),
      Number.POSITIVE_INFINITY,
    ]);
    expect(kernel.values.filter((value) => !Number.isFinite(value)).length).toBe(1);
  }
  expect(read(FOUR, { temperature: 0 }, 0, 2).leakage).toBeCloseTo(1 / 9, 2);
});

const twoTokens = (temperature, logits, more = {}) => ({
  prompt_id: "a",
  temperature,
  k: 2,
  steps: [{ id: 1, token: "x", ids: [0, 1], logits, ...more }],
});
async function importOne(record) {
  const study = await imported({ "one.jsonl": record });
  const [trace] = await study.traces(study.manifest.prompts[0]);
  const features = computeFeatures(trace, "head");
  return { study, trace, feature: (id) => features[FEATURE_IDS.indexOf(id)] };
}

test("a greedy trace is stored, exported and measured, even where it broke a tie or its values are called tempered", async () => {
  const { study, feature } = await importOne({ ...twoTokens(0, [3, 3]), values: "tempered" });
  expect(study.manifest.temperatures).toEqual([0]);
  expect(["chosen_q__mean", "chosen_p__mean", "self_perplexity"].map(feature)).toEqual([1, 0.5, 1]);
  const lines = await exported(study);
  expect(await exported(await imported({ "again.jsonl": lines }))).toBe(lines);
  const raw = await importOne({ ...twoTokens(0, [0, Math.log(3)]), values: "tempered" });
  expect(raw.feature("chosen_p__mean")).toBeCloseTo(0.75, 2);
});

test.each([0.001, 0.01])("at T = %d, q is unknown where the grid cannot tell it, and known where it can", async (t) => {
  const close = await importOne(twoTokens(t, [9.993, 10]));
  expect(["chosen_q__mean", "entropy_q__max", "self_perplexity"].map(close.feature)).toEqual([NaN, NaN, NaN]);
  expect(close.feature("chosen_p__mean")).toBeCloseTo(0.5, 2);
  expect((await importOne(twoTokens(t, [9, 10]))).feature("chosen_q__mean")).toBeCloseTo(1, 9);
});

test("top-nσ is exact from a whole vocabulary, unknown from the top candidates, and known again with a count", async () => {
  const sampler = { temperature: 2, top_n_sigma: 7 };
  const steps = [{ id: 0, token: "x", logits: [...zipf], sampler }];
  const whole = await importOne({ prompt_id: "a", temperature: 2, full_vocabulary: true, steps });
  expect(whole.trace.steps[0].kept).toBe(keepAsReference(zipf, sampler).length);
  expect((await importOne(twoTokens(2, [0, 1], { sampler, kept: 1 }))).feature("chosen_q__mean")).toBe(1);

  const token = (id, share) => ({ id, bytes: utf8(`t${id}`), logprob: Math.log(share) });
  const reply = SHAPES["llama.cpp native"]([{ top: [token(1, 0.5), token(2, 0.25)], drawn: token(2, 0.25) }]);
  const generation_settings = { ...sampler, samplers: ["top_n_sigma", "temperature"] };
  const { study, trace, feature } = await importOne({ ...reply, generation_settings });
  expect(trace.steps[0].sampler).toMatchObject(sampler);
  expect([feature("entropy_q__mean"), feature("chosen_p__mean")]).toEqual([NaN, expect.closeTo(1 / 3, 2)]);
  const [{ columns, values }] = await loadSummaries(study, { scope: "head" });
  expect(values[columns.get("leakage90__mean")]).toBeNaN();
  expect(studyCaveats(study.manifest).join()).toMatch(/cut by top-nσ.* q is unknown/);
  expect(studyCaveats(study.manifest).join()).not.toContain("penalty");
});

test.each([
  ["none", "none"],
  ["top_k=0,top_p=1", "none"],
  ["transformers", "top_k=50"],
  ["llama.cpp", "top_k=40,top_p=0.95,min_p=0.05,order=before"],
  [" min_p = .1 , order=after, top_n_sigma=1", "top_n_sigma=1,min_p=0.1"],
  ["top_k=5,order=before", "top_k=5"],
  ["min_p=1e-7", "min_p=1e-7"],
])("the sampler %j is spelt %j, which reads back the same", (spec, spelt) => {
  expect(printSampler(parseSampler(spec))).toBe(spelt);
  expect(parseSampler(spelt)).toEqual(PRESETS[spec] ?? parseSampler(spec));
});

test.each([
  ["repetition_penalty=1.1", '"repetition_penalty" penalises tokens'],
  ["top_k=4,dry_multiplier=0.8", '"dry_multiplier" penalises tokens'],
  ["typical_p=0.9", '"typical_p" reorders tokens'],
  ["xtc", '"xtc" reorders tokens'],
  ["mirostat=2", '"mirostat" changes its own settings'],
  ["temperature=1", "give the temperature apart"],
  ["top-k=4", '"top-k" is unknown; give one of none, llama.cpp, transformers, or values for top_n_sigma, top_k'],
  ["constructor", '"constructor" is unknown'],
  ["", '"" is unknown'],
  ["llama.cpp,top_k=3", '"llama.cpp" must stand alone'],
  ["top_k=3,top_k=4", '"top_k" is given twice'],
  ["top_k=", '"top_k" needs a value'],
  ["top_k=1.5", '"top_k": expected int'],
  ["top_p=90", '"top_p": Too big'],
  ["min_p=some", '"min_p": expected number'],
  ["order=first", '"order": Invalid option'],
])("the sampler %j is refused", (spec, message) => {
  expect(() => parseSampler(spec)).toThrow(message);
});
