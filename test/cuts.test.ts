import fc from "fast-check";
import { expect, test } from "vitest";
import { readTraceJson } from "../src/importers/trace-jsonl/read.ts";
import { traceLine } from "../src/importers/trace-jsonl/write.ts";
import { randomStream } from "../src/math/random.ts";
import { metricValue } from "../src/metrics/format-metric.ts";
import { readPosition } from "../src/metrics/inspection.ts";
import { METRIC } from "../src/metrics/metrics.ts";
import { stepFrom } from "../src/models/runtime/draw.ts";
import { CUTS } from "../src/trace/cuts.ts";
import { atTemperature, plainSampler, samplerSchema, truncationName } from "../src/trace/sampler.ts";
import { utf8 } from "../src/util/strings.ts";
import { validate } from "../src/util/validate.ts";
import { logSoftmax } from "./support/numbers.ts";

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
