import { expect, test } from "vitest";
import { Histogram } from "../src/math/histogram.ts";
import { randomStream } from "../src/math/random.ts";
import { draw } from "../src/models/runtime/draw.ts";
import { logSoftmax } from "./support/numbers.ts";

/** Pearson's χ² of seeded draws against q, over groups of tokens, and each group's share of the draws. */
function tally(logits: Float32Array, temperature: number, groupOf: (token: number) => number, draws: number) {
  const [histogram, random] = [new Histogram().fill(logits), randomStream(1, `fit ${temperature}`)];
  const expected: number[] = [];
  logSoftmax(logits, temperature).forEach((log, token) => {
    expected[groupOf(token)] = (expected[groupOf(token)] ?? 0) + draws * Math.exp(log);
  });
  const seen = expected.map(() => 0);
  for (let i = 0; i < draws; i++) seen[groupOf(draw(histogram, temperature, random))]++;
  return {
    chiSquare: expected.reduce((sum, e, i) => sum + (seen[i] - e) ** 2 / e, 0),
    shares: seen.map((n) => n / draws),
  };
}

const zipf = Float32Array.from({ length: 49_152 }, (_, i) => 20 - 1.5 * Math.log(i + 1));

test.each([0.8, 1.5, 3])("draws follow q at T = %d, by octave of rank down to the last token", (temperature) => {
  const { chiSquare, shares } = tally(zipf, temperature, (token) => Math.floor(Math.log2(token + 1)), 150_000);
  // The 99.9th percentile for 15 degrees of freedom.
  expect(chiSquare).toBeLessThan(37.7);
  if (temperature > 1) expect(shares[15]).toBeGreaterThan(0.03);
});

test("logits closer than the grid are still told apart", () => {
  const { chiSquare, shares } = tally(Float32Array.of(0, -0.007, -0.009, -0.022), 0.01, (token) => token, 50_000);
  expect(chiSquare).toBeLessThan(16.3);
  expect(shares[0] / shares[1]).toBeCloseTo(Math.exp(0.7), 1);
});

test("extreme temperatures end, on the top token or on any", () => {
  const logits = Float32Array.of(-400, 1, 0.999, -3);
  expect(tally(logits, 1e-9, (token) => token, 200).shares).toEqual([0, 1, 0, 0]);
  expect(tally(logits, 1e9, (token) => token, 4000).chiSquare).toBeLessThan(16.3);
});

test("a stream depends on its seed and its name, and on nothing else", () => {
  const first = (seed: number, name: string) => randomStream(seed, name)();
  expect(first(1, "a")).toBe(first(1, "a"));
  expect(new Set([first(1, "a"), first(2, "a"), first(1, "b"), first(1, "1a"), first(11, "a")]).size).toBe(5);
});
