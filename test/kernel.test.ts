import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { computeEntropy } from "../src/math/distribution.ts";
import { Histogram } from "../src/math/histogram.ts";
import { jensenShannonShare } from "../src/math/jensen-shannon.ts";
import { selectPlaces } from "../src/math/quickselect.ts";
import { computeFeatures, FEATURE_IDS } from "../src/metrics/features.ts";
import { markOutsideDraws } from "../src/metrics/inspection.ts";
import { Kernel } from "../src/metrics/kernel.ts";
import { METRIC, METRICS } from "../src/metrics/metrics.ts";
import { cutHeads } from "../src/trace/trace.ts";
import { exactLeakage } from "./support/numbers.ts";

const stepOf = (depths: number[], more = {}) => ({
  id: 0,
  bytes: new Uint8Array([97]),
  depth: depths[0],
  rank: 1,
  head: Int32Array.from(depths),
  ids: new Int32Array(0),
  ...more,
});
const traceOf = (steps, more = {}) => ({ temperature: 1.5, text: "a", steps, ...more });
const feature = (trace, id: string) => computeFeatures(trace, "head")[FEATURE_IDS.indexOf(id)];
const measure = (step, temperature: number, scope) => {
  const { values } = new Kernel().measure(step, { temperature }, scope);
  return Object.fromEntries(METRICS.map(({ id, index }) => [id, values[index]]));
};

const depthLists = fc
  .array(fc.nat(2500), { minLength: 1, maxLength: 150, size: "max" })
  .map((list) => [0, ...list].sort((a, b) => a - b));
/** Below 0.05 the grid cannot tell q at a close choice. */
const temperatures = fc.double({ min: 0.05, max: 20, noNaN: true });

describe("one position", () => {
  test("two tokens a nat apart, by hand", () => {
    const [p, q] = [1 / (1 + Math.exp(-1)), 1 / (1 + Math.exp(-0.5))];
    const m = measure(stepOf([0, 64]), 2, "head");
    expect(m.top1_p).toBeCloseTo(p, 12);
    expect(m.margin_q).toBeCloseTo(2 * q - 1, 12);
    expect(m.tv).toBeCloseTo(p - q, 12);
    expect(m.kl_qp).toBeCloseTo(q * Math.log(q / p) + (1 - q) * Math.log((1 - q) / (1 - p)), 12);
    expect([m.n90_p, m.leakage90, m.post_cum_on_pre90]).toEqual([2, 0, 1]);
  });

  test("a mass of exactly α reaches α, and equal tokens have no margin", () => {
    const m = measure(stepOf(new Array(100).fill(0)), 0.7, "head");
    expect([m.n90_p, m.n95_q, m.n99_p, m.margin_p]).toEqual([90, 95, 99, 0]);
  });

  test("the head scope holds an appended token, and cutting K makes one", () => {
    const appended = stepOf([0, 0, 0], { depth: 0, rank: 900 });
    expect(measure(appended, 1, "head").top1_p).toBe(1 / 4);
    expect(computeEntropy(appended, "head")).toBe(Math.log(4));
    const { steps } = cutHeads(traceOf([4, 2].map((rank) => stepOf([0, 0, 0, 0], { rank }))), 2);
    expect(steps.map((step) => measure(step, 1, "head").top1_p)).toEqual([1 / 3, 1 / 2]);
  });

  test("a tiny leak keeps its digits", () => {
    expect(Math.log(measure(stepOf([0, 640]), 0.1, "head").leakage90)).toBeCloseTo(-100, 9);
  });

  test("a bucket counts as that many equal tokens, with the drawn one among them", () => {
    const buckets = fc.array(fc.tuple(fc.nat(200), fc.integer({ min: 1, max: 300 })), { minLength: 1 });
    fc.assert(
      fc.property(depthLists, buckets, temperatures, (head, list, t) => {
        let depth = head.at(-1);
        const depths = list.map(([gap]) => (depth += gap));
        const tail = { depths: Int32Array.from(depths), counts: Int32Array.from(list, ([, count]) => count) };
        const drawn = { depth: depths[0], rank: head.length + 1 };
        const spelt = [...head, ...list.flatMap(([, count], i) => new Array(count).fill(depths[i]))];
        const full = measure(stepOf(head, { ...drawn, tail }), t, "full");
        const plain = measure(stepOf(spelt, drawn), t, "head");
        for (const { id } of METRICS) expect(full[id], id).toBeCloseTo(plain[id], 8);
        expect(computeEntropy(stepOf(head, { ...drawn, tail }), "full")).toBeCloseTo(full.entropy_p, 10);
        expect(full.leakage95).toBeCloseTo(
          exactLeakage(
            spelt.map((d) => -d / 64),
            t,
            0.95,
          ),
          9,
        );
      }),
    );
  });

  test("colder than that, p is still known, and q is either whole or unknown for a stated reason", () => {
    fc.assert(
      fc.property(depthLists, fc.double({ min: 0.001, max: 0.049, noNaN: true }), (depths, temperature) => {
        const { values, unknownQ } = new Kernel().measure(stepOf(depths), { temperature }, "head");
        expect(values.every(Number.isFinite)).toBe(unknownQ === undefined);
        expect(values[METRIC.top1_p.index]).toBe(measure(stepOf(depths), 1, "head").top1_p);
      }),
    );
  });

  test("heat widens and leaks, cold narrows, and T = 1 changes nothing", () => {
    fc.assert(
      fc.property(depthLists, temperatures, (depths, t) => {
        const m = measure(stepOf(depths), t, "head");
        expect(Object.values(m).every(Number.isFinite)).toBe(true);
        for (const gain of [m.entropy_shift, m.flattening90, m.leakage90 - m.outside_p90, -m.top1_shift]) {
          expect(gain * Math.sign(t - 1)).toBeGreaterThanOrEqual(-1e-12);
        }
        expect(m.js).toBeLessThanOrEqual(Math.LN2);
        const same = measure(stepOf(depths), 1, "head");
        expect([same.kl_qp, same.kl_pq, same.js, same.tv, same.hellinger]).toEqual([0, 0, 0, 0, 0]);
      }),
    );
  });
});

describe("one trace", () => {
  test("an unknown value is left out, and a feature with none is undefined", () => {
    const hidden = stepOf([0, 0], { depth: null, rank: null });
    expect(feature(traceOf([stepOf([0, 0]), hidden]), "chosen_p__mean")).toBe(0.5);
    expect(feature(traceOf([stepOf([0, 0]), hidden]), "self_perplexity")).toBe(2);
    expect(feature(traceOf([hidden]), "chosen_q__min")).toBeNaN();
    expect(feature(traceOf([hidden], { text: "" }), "gzip_ratio")).toBeNaN();
  });

  test("a change of temperature holds from its position on", () => {
    const steps = [stepOf([0, 64]), stepOf([0, 64], { sampler: { temperature: 1 } }), stepOf([0, 64])];
    expect(feature(traceOf(steps), "tv__median")).toBe(0);
    expect(feature(traceOf(steps), "tv__max")).toBeGreaterThan(0);
  });

  test("a draw is marked when its rank is past the plausible set", () => {
    const steps = [2, 3].map((rank) => stepOf([0, 0, 640], { rank, depth: [0, 0, 640][rank - 1] }));
    expect(markOutsideDraws(traceOf(steps), { scope: "head", alpha: 90 })).toEqual([false, true]);
  });
});

test("the histogram gives the head, rank and bucket sizes that a sort gives", () => {
  const histogram = new Histogram();
  const logit = fc.oneof(
    fc.float({ min: -30, max: 30, noNaN: true }),
    fc.integer({ min: -3, max: 3 }),
    fc.constant(-900),
  );
  fc.assert(
    fc.property(
      fc.array(logit, { minLength: 1, maxLength: 600, size: "max" }),
      fc.nat(),
      fc.integer({ min: 1, max: 200 }),
      (z, pick, k) => {
        const order = z.map((_, i) => i).sort((a, b) => z[b] - z[a] || a - b);
        const token = pick % z.length;
        const { ids, head, rank, tail } = histogram.fill(Float32Array.from(z)).record(token, k);
        expect([...ids]).toEqual(order.slice(0, k));
        expect(rank).toBe(order.indexOf(token) + 1);
        for (const [i, id] of ids.entries())
          expect(Math.abs(z[order[0]] - z[id] - head[i] / 64)).toBeLessThanOrEqual(1 / 128);
        expect(tail.counts.reduce((a, b) => a + b, head.length)).toBe(z.length);
        expect([...head, ...tail.depths]).toEqual([...head, ...tail.depths].sort((a, b) => a - b));
      },
    ),
  );
});

test("the table holds the method's 32 metrics and 166 features, six of the sequence and two of coming apart", () => {
  expect(METRICS.filter((metric) => metric.hasFeatures)).toHaveLength(32);
  expect(FEATURE_IDS).toHaveLength(166 + 6 + 2);
  expect(METRIC.n95_q.label).toBe("Width of q, n95");
});

test("selected places hold what a sort would put there, with any number of ties", () => {
  const values = fc.array(fc.oneof(fc.integer({ min: 0, max: 3 }), fc.double({ noNaN: true })), {
    minLength: 1,
    size: "large",
  });
  fc.assert(
    fc.property(values, fc.array(fc.nat()), (list, wanted) => {
      const [selected, sorted] = [Float64Array.from(list), Float64Array.from(list).sort()];
      const places = wanted.map((place) => place % list.length);
      selectPlaces(selected, places);
      return places.every((place) => selected[place] === sorted[place]);
    }),
    { seed: 3 },
  );
});

test("the table of Jensen–Shannon shares agrees with the logarithms", () => {
  for (let ratio = -45; ratio < 45; ratio += 0.0137) {
    const [p, q] = [1 / (1 + Math.exp(ratio)), 1 / (1 + Math.exp(-ratio))];
    const exact = (p * Math.log(2 * p) + q * Math.log(2 * q)) / 2;
    expect(Math.abs(jensenShannonShare(ratio) - exact)).toBeLessThan(1e-11);
  }
});
