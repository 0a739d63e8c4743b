import { expect, test } from "vitest";
import { findApart } from "../src/metrics/apart.ts";
import { nextApart } from "../src/metrics/cursor.ts";
import { STORED_VARIANTS, summarize, summaryValue } from "../src/metrics/summary.ts";
import { evenOver, LOST, madeUpTrace, SURE } from "./support/entropies.ts";

const features = (trace, variant = STORED_VARIANTS[0]) =>
  ["apart_at", "held_for"].map((id) => summaryValue(summarize([trace], variant)[0], id));

test("a text comes apart where the first window over the threshold starts", () => {
  // 11 × log 1000 / 16 is 4.75, and 10 such tokens give 4.32.
  expect(findApart(madeUpTrace([SURE, 30], [LOST, 20]))).toBe(25);
  expect(findApart(madeUpTrace([SURE, 30], [LOST, 10], [SURE, 30]))).toBeUndefined();
  expect([90, 91].map((tokens) => findApart(madeUpTrace([evenOver(tokens), 16])))).toEqual([undefined, 0]);
});

test("plain text, from a base model or a raw prompt, may be less foreseeable", () => {
  for (const provenance of [{ base_model: true }, { raw_prompt: true }]) {
    const places = [600, 700].map((tokens) => findApart({ ...madeUpTrace([evenOver(tokens), 16]), provenance }));
    expect(places).toEqual([undefined, 0]);
  }
});

test("it does so in every scope, and with its heads cut", () => {
  for (const variant of STORED_VARIANTS)
    expect(features(madeUpTrace([SURE, 30], [LOST, 20]), variant)).toEqual([25, 25]);
});

test("a text holds only as far as a whole window shows, and without a tail nothing is known", () => {
  expect(features(madeUpTrace([SURE, 40]))).toEqual([Number.NaN, 25]);
  expect(features(madeUpTrace([LOST, 15]))).toEqual([Number.NaN, 0]);
  expect(features(madeUpTrace([SURE, 39], [{ ...SURE, tail: undefined }, 1]))).toEqual([Number.NaN, Number.NaN]);
});

test("the key goes to a trace's own place first, and from there round the others", () => {
  const from = (trace, position) => nextApart([undefined, 40, 7], { trace, position });
  expect([from(0, 3), from(1, 90), from(1, 40), from(2, 7)]).toEqual([
    { trace: 1, position: 40 },
    { trace: 1, position: 40 },
    { trace: 2, position: 7 },
    { trace: 1, position: 40 },
  ]);
  expect(nextApart([undefined], { trace: 0, position: 0 })).toBeUndefined();
});
