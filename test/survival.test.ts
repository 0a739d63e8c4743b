import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Analysis } from "../src/analysis/analysis.ts";
import { buildReport } from "../src/analysis/report.ts";
import { halfLifeTable, survivalFigure } from "../src/figures/survival.ts";
import { selfBleu } from "../src/math/self-bleu.ts";
import { halfLife, survivalCurve } from "../src/math/survival.ts";
import { summarize } from "../src/metrics/summary.ts";
import { LOST, madeUpTrace, SURE } from "./support/entropies.ts";

const oracle = JSON.parse(readFileSync("test/reference/survival.json", "utf8"));
const near = (values) => values.map((value) => expect.closeTo(value, 10));
const lone = (...texts) => texts.map(([lasted, failed], i) => ({ prompt: `${i}`, lasted, failed }));

describe("survival", () => {
  test("curves and half-lives equal those of lifelines, with censoring and unequal samples", () => {
    for (const { prompts, curve, half_life } of oracle.survival) {
      const texts = prompts.flatMap((samples, prompt) => samples.map((sample) => ({ ...sample, prompt: `${prompt}` })));
      expect([...survivalCurve(texts)]).toEqual(near(curve));
      expect(halfLife(texts).value).toBe(half_life ?? Number.NaN);
    }
  });

  test("the 6-MP arm of Freireich's trial has its textbook curve, and a median of 23 weeks", () => {
    const relapses = [6, 6, 6, 7, 10, 13, 16, 22, 23].map((week) => [week, true]);
    const censored = [6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35].map((week) => [week + 1, false]);
    const patients = lone(...relapses, ...censored);
    const curve = survivalCurve(patients);
    expect([6, 7, 10, 13, 16, 22, 23].map((week) => curve[week].toFixed(3)).join(" ")).toBe(
      "0.857 0.807 0.753 0.690 0.627 0.538 0.448",
    );
    expect(halfLife(patients)).toMatchObject({ value: 23, interval: [expect.any(Number), Number.POSITIVE_INFINITY] });
  });

  test("the interval resamples prompts, so copies of a sample do not narrow it", () => {
    const texts = lone(...Array.from({ length: 400 }, (_, i) => [i, true]));
    // The median of 400 even draws has a standard error of 10.
    const { value, interval } = halfLife(texts);
    expect(value).toBe(199);
    expect(interval).toEqual([expect.closeTo(180, -1), expect.closeTo(219, -1)]);
    expect(halfLife([...texts, ...texts, ...texts]).interval).toEqual(interval);
  });
});

test("Self-BLEU equals NLTK's", () => {
  for (const { texts, scores } of oracle.self_bleu) expect(selfBleu(texts)).toEqual(near(scores));
});

describe("a study's conditions", () => {
  const spell = (trace, first: number) => ({
    ...trace,
    steps: trace.steps.map((step, i) => ({ ...step, id: first + i })),
  });
  const SAMPLES = {
    // Copies that hold together, texts with no token in common that come apart, and texts without a tail.
    0.5: () => [0, 0].map((first) => spell(madeUpTrace([SURE, 40]), first)),
    1.5: (p) => [0, 1000].map((first) => spell(madeUpTrace([SURE, 15 + 10 * p], [LOST, 20]), first)),
    2: () => [madeUpTrace([{ ...LOST, tail: undefined }, 40])],
  };
  const prompts = ["a", "b", "c"];
  const summaries = prompts.flatMap((promptId, p) => {
    const traces = Object.entries(SAMPLES).flatMap(([t, write]) =>
      write(p).map((trace, i) => ({ ...trace, promptId, id: `${promptId}@${t}-${i}`, temperature: Number(t) })),
    );
    return summarize(traces, { scope: "head" });
  });
  const analysis = new Analysis({ prompts, variant: "head", summaries: new Map([["head", summaries]]), rankings: [] });

  test("have their half-life and diversity in the report, and no text without a tail counts as holding", () => {
    expect(buildReport(analysis, summaries).conditions).toMatchObject([
      { came_apart: 0, without_tail: 0, half_life: null, survival: Array(25).fill(1), diversity: 0 },
      { came_apart: 6, without_tail: 0, half_life: 20, half_life_interval: [10, 30], diversity: 1 },
      { came_apart: null, without_tail: 3, half_life: null, survival: [], diversity: null },
    ]);
  });

  test("and in the figure and the table", () => {
    const study = { name: "s", manifest: { provenance: [{ model: "M" }], prompts: [] }, analysis };
    const { chart, notes, lacks } = survivalFigure({ study, others: [] });
    expect(chart.panels[0].lines.map(({ label, points }) => [label, points[10].value])).toEqual([
      ["T = 0.5", 1],
      ["T = 1.5", expect.closeTo(2 / 3, 12)],
    ]);
    expect(notes).toEqual(["M: the half-life in tokens is not reached at T = 0.5; 20 [10, 30] at T = 1.5."]);
    expect(lacks[0]).toContain("3 texts left out");
    expect(halfLifeTable({ analysis }).chart.rows.map((cells) => cells.map(({ text }) => text))).toEqual([
      ["T = 0.5", "6", "0", "not reached", "0.000"],
      ["T = 1.5", "6", "6", "20", "1.000"],
      ["T = 2", "3", "unknown", "unknown", "–"],
    ]);
  });
});
