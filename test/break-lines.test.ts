import fc from "fast-check";
import { expect, test } from "vitest";
import { breakLines } from "../src/charts/break-lines.ts";

const lines = (text: string, width: number) =>
  breakLines(text, (line) => line.length <= width).map(({ start, end }) => text.slice(start, end));

test("lines break between words, at line breaks, and within a word that is too long, but not within a character", () => {
  expect(lines("a fox ran\n\n  far", 6)).toEqual(["a fox", "ran", "", "  far"]);
  expect(lines("abcdefg 🦊🦊🦊", 5)).toEqual(["abcde", "fg 🦊", "🦊🦊"]);
});

test("every character but the spaces is on a line, in order", () => {
  const ink = (text: string) => text.replace(/\s/g, "");
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."ab \n🦊") }), fc.integer({ min: 2, max: 9 }), (text, width) => {
      expect(ink(lines(text, width).join(""))).toBe(ink(text));
    }),
    { seed: 1 },
  );
});
