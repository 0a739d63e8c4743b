import fc from "fast-check";
import { expect, test } from "vitest";
import { ordinal, percent, percentWithout, tokenPercent, visible } from "../src/util/format.ts";

test.each([
  [0.68, "68%"],
  [0.935, "93.5%"],
  [0.087, "8.7%"],
  [3e-5, "0.003%"],
  [3e-6, "3×10⁻⁴%"],
  [1.2e-45, "1×10⁻⁴³%"],
  [0.99991, "99.991%"],
  [1 - 1e-12, ">99.999%"],
])("%d is printed as %s", (share, text) => expect(percent(share)).toBe(text));

test("only nothing is 0%, and only everything is 100%", () => {
  expect([percent(0), percentWithout(0), tokenPercent(0)]).toEqual(["0%", "100%", "<10⁻³⁰⁰%"]);
  fc.assert(
    fc.property(fc.double({ min: -40, max: -1e-9, noNaN: true }), (log) => {
      for (const text of [percent(Math.exp(log)), percentWithout(Math.exp(log))])
        expect(text).not.toMatch(/^(0|100)(\.0*)?%$/);
    }),
    { numRuns: 2000 },
  );
});

test("ordinals and invisible characters", () => {
  expect([1, 2, 3, 11, 112, 3904, 1021].map(ordinal)).toEqual([
    "1st",
    "2nd",
    "3rd",
    "11th",
    "112th",
    "3,904th",
    "1,021st",
  ]);
  expect([" a\n", "\u202E", ""].map(visible)).toEqual(["␣a↵", "‹U+202E›", "∅"]);
});
