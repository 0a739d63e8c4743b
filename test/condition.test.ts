import { expect, test } from "vitest";
import {
  conditionName,
  defaultTraceId,
  isLikePaper,
  listSamples,
  makeCondition,
  pickConditions,
  reasonLeftOut,
} from "../src/trace/condition.ts";

const model = { model: "org/small", dtype: "q8" };
const id = (sampler) => makeCondition(model, sampler).id;
const trace = (id, more = {}) => ({ id, temperature: 1, origin: "sampled", provenance: {}, steps: [{}], ...more });

test("samplers that draw alike have one id", () => {
  expect(id({ temperature: 1.5, min_p: 0.1, order: "after" })).toBe("org/small:q8@1.5,min_p=0.1");
  expect(id({ temperature: Math.fround(0.3), top_p: Math.fround(0.9) })).toBe(id({ temperature: 0.3, top_p: 0.9 }));
  expect(id({ temperature: 1, top_k: 0, top_p: 1, order: "before" })).toBe(id({ temperature: 1 }));
  expect(id({ temperature: 2, top_k: 5, order: "before" })).toBe(id({ temperature: 2, top_k: 5 }));
  expect(id({ temperature: 2, top_p: 0.5, order: "before" })).toBe("org/small:q8@2,top_p=0.5,order=before");
  expect(id({ temperature: 0, top_k: 5 })).toBe("org/small:q8@0");
});

test("a trace's default id adds only what sets it apart from the first plain sample", () => {
  expect(defaultTraceId("p", { temperature: 0.8 })).toBe("p@0.8");
  expect(defaultTraceId("p", { temperature: 0.8, min_p: 0.1 }, 1)).toBe("p@0.8,min_p=0.1-2");
});

test("a name has the model only beside another, and a person may leave the model out where it is clear", () => {
  const [plain, cut] = [{}, { top_k: 5 }].map((cuts) => makeCondition(model, { temperature: 1.5, ...cuts }));
  const other = makeCondition({ model: "org/large" }, plain.sampler);
  expect(conditionName(cut, [plain, cut])).toBe("T = 1.5, top-k 5");
  expect(conditionName(plain, [plain, other])).toBe("small, T = 1.5");
  expect([plain, cut].map(isLikePaper)).toEqual([true, false]);
  expect(pickConditions([plain, cut, other], [other.id, "1.5,top_k=5"])).toEqual([cut, other]);
  expect(() => pickConditions([plain, other], ["1.5"])).toThrow("names several conditions");
  expect(() => pickConditions([plain], ["2"])).toThrow("give one of: org/small:q8@1.5");
});

test("samples keep the numbers that they state, and the rest go by id in any order of lines", () => {
  const traces = [trace("a-10"), trace("a-2"), trace("b", { sample: 0 }), trace("c", { sample: 0 })];
  for (const given of [traces, traces.toReversed()]) {
    expect(listSamples(given).map(({ trace, sample }) => trace.id + sample)).toEqual(["b0", "a-21", "a-102", "c3"]);
  }
});

test("branches, supplied texts and traces whose sampler changes are no samples", () => {
  const sampler = { temperature: 1, top_k: 5 };
  const odd = [{ origin: "supplied" }, { parent: {} }, { steps: [{}, { sampler }] }, { steps: [{ sampler }, {}] }];
  expect(odd.map((more) => reasonLeftOut(trace("a", more)))).toEqual(["supplied", "branch", "changed", undefined]);
});
