import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Analysis } from "../src/analysis/analysis.ts";
import { coherentPair } from "../src/figures/coherent-pair.ts";
import { drilldownRows } from "../src/figures/drilldown.ts";
import { cliff, feedback } from "../src/figures/sweep.ts";
import { crossing, crossingInterval } from "../src/math/bootstrap.ts";
import { divergence } from "../src/math/divergence.ts";
import { Histogram } from "../src/math/histogram.ts";
import { computeDiagnostics, DIAGNOSTIC } from "../src/metrics/diagnostics.ts";
import { computeFeatures, FEATURE_IDS } from "../src/metrics/features.ts";
import { SEQUENCE_METRICS } from "../src/metrics/sequence.ts";
import { indexColumns } from "../src/metrics/summary.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { makeCondition } from "../src/trace/condition.ts";
import { cli, run } from "./support/cli.ts";
import { copyFixtureStudy, scratch } from "./support/paths.ts";
import { writeTinyLlama } from "./support/tiny-llama.ts";

const stepOf = (logits: number[], id: number) => ({
  id,
  ...new Histogram().fill(Float64Array.from(logits)).record(id, 100),
});
const traceOf = (steps) => ({ temperature: 1, k: 100, text: "", steps });

describe("features of the sequence", () => {
  const compute = (id: string, ids: number[], surprisals: number[] = []) =>
    SEQUENCE_METRICS.find((metric) => metric.id === id).compute(
      ids.map((id) => ({ id })),
      Float64Array.from(surprisals),
    );

  test("repeats and distinct tokens are counted by id", () => {
    expect(compute("repeated_trigrams", [1, 2, 3, 1, 2, 3, 1])).toBeCloseTo(2 / 5, 12);
    expect(compute("repeated_trigrams", [1, 11, 1, 1, 1, 11])).toBe(0);
    expect(compute("repeated_trigrams", [1, 2])).toBeNaN();
    expect(compute("distinct_tokens", [7, 7, 8, 7])).toBe(0.5);
  });

  test("surprisal has NumPy's variance and the usual autocorrelation, and hidden draws are left out", () => {
    expect(compute("surprisal_variance", [], [1, 2, 3, 4])).toBe(1.25);
    expect(compute("surprisal_autocorrelation", [], [1, 2, 3, 4])).toBe(0.25);
    expect(compute("surprisal_autocorrelation", [], [0, 2, 0, 2])).toBe(-0.75);
    expect(compute("surprisal_variance", [], [Number.NaN, 1, 3])).toBe(1);
    expect(compute("surprisal_autocorrelation", [], [0.1, 0.1, 0.1])).toBeNaN();
    const bounded = (values: number[]) => !(Math.abs(compute("surprisal_autocorrelation", [], values)) > 1);
    fc.assert(fc.property(fc.array(fc.integer({ min: 0, max: 30 })), bounded), { seed: 7 });
  });

  test("they are of p, in order, whatever the temperature", () => {
    const steps = [0, 1, 0, 1].map((id) => stepOf([2, 0], id));
    const values = computeFeatures({ ...traceOf(steps), temperature: 0.3 }, "head");
    const of = (id: string) => values[FEATURE_IDS.indexOf(id)];
    expect(of("surprisal_variance")).toBeCloseTo(1, 12);
    expect(of("surprisal_autocorrelation")).toBeCloseTo(-0.75, 12);
    expect([of("not_top_share"), of("length")]).toEqual([0.5, 4]);
  });
});

test("draws past rank 100 are counted, and foreseen at other temperatures", () => {
  const logits = Array.from({ length: 400 }, (_, i) => (i < 100 ? 2 : 0));
  const trace = traceOf([99, 100, 0, 0].map((id) => stepOf(logits, id)));
  const diagnostics = computeDiagnostics(trace, trace, "full", [1, 2]);
  expect(diagnostics[DIAGNOSTIC.deep.id]).toBe(0.25);
  expect(diagnostics[DIAGNOSTIC.deepIf(2).id]).toBeCloseTo(3 / (3 + Math.E), 6);
});

/** An analysis of made-up values, where the answer is known. `valuesOf` gets a prompt's index and a temperature. */
function madeUp(
  count: number,
  temperatures: number[],
  valuesOf,
  ranksOf = (_p: number) => [],
  only = (_p: number) => true,
) {
  const ids = Array.from({ length: count }, (_, p) => `p${p}`);
  const summaries = ids.flatMap((prompt_id, p) =>
    temperatures.map((temperature) => {
      const values = valuesOf(p, temperature);
      return {
        prompt_id,
        temperature,
        trace_id: `${prompt_id}@${temperature}`,
        condition: makeCondition({}, { temperature }),
        values: Object.values(values),
        columns: indexColumns(Object.keys(values)),
      };
    }),
  );
  const rankings = ids.flatMap((prompt_id, p) =>
    ranksOf(p).map((rank, t) => ({
      prompt_id,
      panel: "dice",
      rater: "a",
      trace_id: `${prompt_id}@${temperatures[t]}`,
      rank,
    })),
  );
  const prompts = ids.filter((_, p) => only(p));
  const analysis = new Analysis({
    prompts,
    studyPrompts: ids,
    variant: "full",
    summaries: new Map([["full", summaries]]),
    rankings,
  });
  return {
    name: "s",
    manifest: { provenance: [{ model: "M", max_new_tokens: 9 }], prompts: [] },
    analysis,
    panels: ["dice"],
  };
}

describe("the sweep", () => {
  const T = [0.4, 0.8, 1.2, 1.6, 2];

  test("a crossing is interpolated, past unknown points, and is unknown where the curve starts or stays beyond it", () => {
    expect(crossing([1, 2, 4], [0.1, Number.NaN, 0.7], 0.5)).toBeCloseTo(3, 12);
    expect([crossing([1, 2], [0.6, 0.9], 0.5), crossing([1, 2], [0.1, 0.4], 0.5)]).toEqual([Number.NaN, Number.NaN]);
    // Half of the lines cross at 0.4 and half at 0.6, so the mean's standard error is 0.1 / √400.
    const rows = Array.from({ length: 400 }, (_, p) => (p % 2 ? [0.1, 1.1] : [-0.1, 0.9]));
    expect(crossingInterval([0, 1], rows, 0.5)).toEqual([expect.closeTo(0.49, 2), expect.closeTo(0.51, 2)]);
    expect(
      crossingInterval(
        [0, 1],
        [
          [0, 1],
          [0, 0.1],
        ],
        0.5,
      ),
    ).toBeNull();
  });

  test("the cliff is where half of the draws are deep, and the prediction comes from T = 0.8 alone", () => {
    const foreseen = (own: number) =>
      Object.fromEntries(
        T.flatMap((t) =>
          [DIAGNOSTIC.deepIf(t).id, DIAGNOSTIC.leakageIf(t).id].map((id) => [id, own === 0.8 ? t / 10 : 1]),
        ),
      );
    const study = madeUp(4, T, (_, t) => ({
      [DIAGNOSTIC.deep.id]: t < 1.5 ? 0.2 : 0.6,
      [DIAGNOSTIC.leakage.id]: 0.3,
      ...foreseen(t),
    }));
    expect(cliff({ others: [study] }).notes).toEqual([
      "M: the cliff is at T = 1.50 [1.50, 1.50], over texts of up to 9 tokens.",
    ]);
    const { chart, notes } = feedback({ others: [study] });
    expect(chart.panels[0].lines[1].points.map(({ value }) => value)).toEqual(T.map((t) => t / 10));
    expect(notes[0]).toContain("widest at T = 1.6, with 60% against 16%");
    expect(cliff({ others: [madeUp(4, T.slice(1), () => ({}))] }).chart).toBeUndefined();
  });
});

describe("0.3 against 0.8", () => {
  // The hotter wins on all of the first 30 prompts, and on every other one of the rest.
  const hotWins = (p: number) => p < 30 || p % 2 === 0;
  const ranksOf = (p: number) => (p >= 90 ? [1, 1] : hotWins(p) ? [2, 1] : [1, 2]);
  const winner = (p: number, t: number) => Number(hotWins(p) === (t === 0.8));
  const valuesOf = (p: number, t: number) => ({
    length: winner(p, t),
    // This one turns round after the first part, which a direction fitted on everything would hide.
    distinct_tokens: p < 30 ? winner(p, t) : -winner(p, t),
    n90_p__p10: 1,
  });
  const bars = (spec) =>
    Object.fromEntries(spec.chart.groups.flatMap(({ rows }) => rows.map((row) => [row.label, row.value])));

  test("directions and the control are fixed on the first part, and scored on the rest without its ties", () => {
    const context = madeUp(100, [0.3, 0.8], valuesOf, ranksOf);
    const spec = coherentPair(context);
    expect(bars(spec)).toEqual({
      "always 0.8": 0.5,
      "higher length": 1,
      "higher distinct_tokens": 0,
      "lower n90_p__p10": 0.5,
    });
    expect(spec.notes.join()).toMatch(/60 held-out prompts.*Ahead of the control.*: length, by 0.500 \[[^\]]*\]\. /);
    const behind = drilldownRows(context.analysis, spec.chart.groups[0].rows[0].mark).map(({ prompt }) => prompt);
    expect([behind.length, behind[0], behind.at(-1)]).toEqual([60, "p31", "p88"]);
  });

  test("a filter changes neither the parts nor the directions", () => {
    const spec = coherentPair(madeUp(100, [0.3, 0.8], valuesOf, ranksOf, (p) => p >= 50));
    expect(spec.chart.groups[0].rows[0].n).toBe(40);
    expect(bars(spec)["higher distinct_tokens"]).toBe(0);
  });
});

describe("quantization", () => {
  test("KL has its closed form, and ignores a shift of the logits", () => {
    const coin = Float32Array.of(2, 0);
    const p = 1 / (1 + Math.exp(-2));
    const q = 1 / (1 + Math.exp(-1));
    expect(divergence(coin, coin, 2)).toBeCloseTo(p * Math.log(p / q) + (1 - p) * Math.log((1 - p) / (1 - q)), 12);
    expect(divergence(coin, Float32Array.of(902, 900))).toBeCloseTo(0, 10);
  });

  test("`precision` notes its result in the study, `figure` prints it, and other weights are refused", async () => {
    const [model, prompts, out] = [writeTinyLlama(scratch()), join(scratch(), "prompts.txt"), join(scratch(), "study")];
    const env = { THERMOSCOPE_CACHE: scratch() };
    writeFileSync(prompts, "Hello\nGoodbye\n");
    await run(
      ["capture", "--model", model, "--prompts", prompts, "--max-new-tokens", "12", "--dtype", "fp32", "--out", out],
      env,
    );
    const printed = await run(["precision", out, "--model", model], env);
    const study = await openStudyFolder(out);
    const { weights, temperatures, positions } = study.manifest.precision;
    expect(weights.q8).toBeGreaterThan(0);
    expect(weights.q4).toBeGreaterThan(20 * weights.q8);
    // The study's own KL(p‖q), from its stored logits, is of the same positions.
    const { traces } = JSON.parse(await run(["analyze", out, "--json", "--scope", "full"]));
    const own = traces.filter(({ temperature }) => temperature === 0.8).map(({ features }) => features);
    expect(positions).toBe(own[0].length + own[1].length);
    const pooled = (own[0].kl_pq__mean * own[0].length + own[1].kl_pq__mean * own[1].length) / positions;
    expect(temperatures[0.8] / pooled).toBeCloseTo(1, 1);
    expect(await run(["figure", "precision", out])).toBe(printed);

    const other = copyFixtureStudy();
    expect((await cli(["precision", other, "--model", model], env)).stderr).toContain("not the study's weights");
    expect(await cli(["figure", "precision", other])).toMatchObject({ code: 1, stdout: "" });
  });
});
