import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Analysis } from "../src/analysis/analysis.ts";
import { compareAtQuality } from "../src/analysis/tradeoff.ts";
import { chartCsv } from "../src/figures/chart-csv.ts";
import { figureInput } from "../src/figures/context.ts";
import { byModel } from "../src/figures/models.ts";
import { precisionFigure } from "../src/figures/precision.ts";
import { samplerFeature } from "../src/figures/sampler-feature.ts";
import { samplerMap } from "../src/figures/sampler-map.ts";
import { samplerTradeoff } from "../src/figures/sampler-tradeoff.ts";
import { diversityAtQuality } from "../src/math/frontier.ts";
import { indexColumns } from "../src/metrics/summary.ts";
import { makeCondition } from "../src/trace/condition.ts";

const path = (...points) => points.map(([diversity, quality]) => ({ diversity, quality }));

describe("diversity at a given quality", () => {
  test("is read off the straight line between two points, or off the last that is good enough", () => {
    expect(diversityAtQuality(path([0.2, 8], [0.6, 4], [1, 1]), 5)).toBeCloseTo(0.5, 12);
    expect(diversityAtQuality(path([0.2, 8], [0.6, 7]), 5)).toBe(0.6);
    expect(diversityAtQuality(path([0.2, 3], [0.4, 6], [Number.NaN, 9], [0.8, 2]), 5)).toBeCloseTo(0.5, 12);
    expect(diversityAtQuality(path([0.2, 3], [0.4, 4]), 5)).toBeNaN();
  });

  test("never grows with the quality that is asked for", () => {
    const points = fc.array(fc.tuple(fc.nat(100), fc.nat(10)), { minLength: 1 });
    const falls = (given, bar) =>
      !(diversityAtQuality(path(...given), bar + 1) > diversityAtQuality(path(...given), bar) + 1e-9);
    fc.assert(fc.property(points, fc.nat(10), falls), { seed: 3 });
  });
});

const COLUMNS = ["apart_at", "held_for", "diversity", "n90_p__p10"];
const PROMPTS = ["a", "b", "c", "d"];

/** Two samples of each prompt under each condition, which is given as its sampler, score, diversity and `apart_at`. */
function madeUpStudy(conditions, model = "m", alter = (_made) => {}) {
  const [summaries, ratings] = [[], []];
  for (const [sampler, score, diversity, apart = Number.NaN] of conditions) {
    const condition = makeCondition({ model }, sampler);
    for (const [p, prompt_id] of PROMPTS.entries()) {
      for (const sample of [0, 1]) {
        const trace_id = `${prompt_id}${condition.id}-${sample}`;
        const values = Float64Array.of(apart, apart || 100, diversity + p / 100, Number.isNaN(apart) ? 1 : 50);
        const { temperature } = sampler;
        summaries.push({ prompt_id, trace_id, condition, sample, temperature, values, columns: indexColumns(COLUMNS) });
        if (score) ratings.push({ trace_id, panel: "llm", rater: "r", criterion: "coherence", score });
      }
    }
  }
  alter({ summaries, ratings });
  const input = { prompts: PROMPTS, variant: "full", summaries: new Map([["full", summaries]]), rankings: [], ratings };
  const manifest = { provenance: [{ model }], prompts: [], temperatures: [] };
  return { name: model, manifest, analysis: new Analysis(input) };
}
const draw = (figure, ...studies) => figure(figureInput(studies[0], { others: studies }));

const UNCUT = [
  [{ temperature: 1 }, 6, 0.5],
  [{ temperature: 2 }, 1, 0.9, 10],
];
const withMinP = (score, apart) => [
  ...UNCUT,
  [{ temperature: 1, min_p: 0.1 }, 8, 0.3],
  [{ temperature: 2, min_p: 0.1 }, score, 0.7, apart],
];

describe("the figures of samplers", () => {
  const [helps, fails] = [madeUpStudy(withMinP(7)), madeUpStudy(withMinP(2, 30))];

  test("the map and the trade-off weigh prompts alike, however many of their samples have a score", () => {
    const uneven = madeUpStudy(withMinP(7), "m", ({ ratings }) => {
      ratings.shift();
      ratings[0].score = 10;
    });
    expect(draw(samplerMap, uneven).chart.rows[0][1].aside).toBe("coherence\u00A07.0");
    expect(draw(samplerTradeoff, uneven).chart.panels[0].paths[0].points[0].y.value).toBe(7);
  });

  test("the map counts the texts that last, and each cell opens its samples", () => {
    const { title, chart } = draw(samplerMap, helps);
    expect(title).toBe("Most texts last up to T = 2 with min-p 0.1 after T, and only to T = 1 with no cut");
    expect(chart.rows.map((cells) => cells.map(({ text }) => text))).toEqual([
      ["no cut", "8 of 8", "0 of 8"],
      ["min-p 0.1 after T", "8 of 8", "8 of 8"],
    ]);
    expect(chart.rows[0][2]).toMatchObject({ shade: 1, mark: { condition: "2", study: "m", samples: 2 } });
    expect(chart.rows[0][2].aside).toMatch(/^half-life\s10, coherence\s1.0$/);
    expect(draw(samplerMap, fails).title).toBe("Most texts last up to T = 1 with every sampler");
  });

  test("samplers are compared at equal quality, prompt by prompt, whichever way that comes out", () => {
    const ahead = draw(samplerTradeoff, helps);
    expect(ahead.title).toBe("At equal coherence, texts are more diverse with min-p 0.1 after T than with no cut");
    // Prompts differ in diversity, but alike under every condition, so the paired interval has no width.
    expect(ahead.notes[0]).toContain("+0.200 [0.200, 0.200]");
    expect(chartCsv(ahead.chart, "")).toContain('"no cut, T = 2",coherence,this study,1,');
    const behind = draw(samplerTradeoff, fails);
    expect(behind.title).toBe("At equal coherence, no sampler is clearly more diverse than no cut");
    expect(behind.notes[0]).toContain("−0.067 [−0.067, −0.067]");
  });

  test("the top feature is tested within each sampler, with and without the texts that come apart", () => {
    const { title, chart } = draw(samplerFeature, helps);
    expect(title).toMatch(/under 1 of 2 samplers, and under none once/);
    expect(chart.groups.map(({ rows }) => rows.map(({ value }) => value))).toEqual([
      [-1, Number.NaN],
      [Number.NaN, Number.NaN],
      [-1, -1],
    ]);
    expect(draw(samplerFeature, fails).title).toMatch(/under 2 of 2 samplers/);
  });

  test("the map's heading takes no short text for a lasting one, and no untried temperature for a lost one", () => {
    // Five of eight end at token 20, and the other three come apart at 30.
    const cutShort = ({ summaries }) => {
      for (const { values } of summaries.slice(-5)) values.set([Number.NaN, 20]);
    };
    const { title, chart } = draw(samplerMap, madeUpStudy(withMinP(2, 30), "m", cutShort));
    expect([chart.rows[1][2].text, title]).toEqual(["5 of 8", "Most texts last up to T = 1 with every sampler"]);
    const untried = madeUpStudy(withMinP(7).toSpliced(1, 1));
    expect(draw(samplerMap, untried).title).toBe("Most texts last up to T = 2 with min-p 0.1 after T");
  });

  test("a cell opens a prompt that has its condition", () => {
    const patchy = madeUpStudy(withMinP(7), "m", ({ summaries }) => summaries.splice(0, 3));
    expect(draw(samplerMap, patchy).chart.rows[0][1].mark).toMatchObject({ prompt: "c", samples: 2 });
  });

  test("without a tail, no text is said to hold together", () => {
    const tailless = madeUpStudy(withMinP(2, 30), "m", ({ summaries }) => {
      for (const { values } of summaries) values.fill(Number.NaN, 0, 2);
    });
    expect(draw(samplerMap, tailless).title).toBe("It is unknown where these texts last");
    expect(draw(samplerFeature, tailless).title).toMatch(/under 2 of 2 samplers$/);
  });

  test("the heading on quality speaks of every criterion", () => {
    const rateAgain = ({ ratings }) =>
      ratings.push(
        ...ratings.map((row) => ({ ...row, criterion: "creativity", score: row.score === 7 ? 2 : row.score })),
      );
    expect(draw(samplerTradeoff, madeUpStudy(withMinP(7), "m", rateAgain)).title).toMatch(
      /^At equal coherence, texts are more diverse .*; at equal creativity, no sampler is/,
    );
  });

  test("a sampler that often misses the bar is not clearly ahead", () => {
    const reference = { quality: [5, 5, 5, 5], diversity: [0.5, 0.5, 0.5, 0.5] };
    const uneven = { quality: [9, 9, 2, 2], diversity: [0.6, 0.6, 0.6, 0.6] };
    const { value, interval } = compareAtQuality(PROMPTS, [uneven], [reference], reference);
    expect([value, interval[0]]).toEqual([expect.closeTo(0.1, 9), -0.5]);
  });

  test("without scores two of them say so, and without a second sampler there is none", () => {
    const unrated = madeUpStudy(withMinP().map(([sampler, , ...rest]) => [sampler, undefined, ...rest]));
    expect(draw(samplerMap, unrated).chart.rows).toHaveLength(2);
    for (const figure of [samplerTradeoff, samplerFeature]) {
      expect(draw(figure, unrated).lacks).toEqual([expect.stringContaining("needs scores")]);
      expect(draw(figure, madeUpStudy([...UNCUT, [{ temperature: 0 }, 5, 0]]))).toBeUndefined();
    }
  });
});

test("models are compared at the lowest temperature where each has a half-life", () => {
  const sweep = (model, ...halfLives) =>
    madeUpStudy(
      halfLives.map((apart, i) => [{ temperature: i + 1 }, undefined, 0, apart]),
      model,
    );
  const { title, chart } = draw(
    byModel,
    sweep("small", undefined, 40, 20, 9, 3),
    sweep("large", undefined, undefined, 60, 9, 2),
  );
  expect(title).toBe("At T = 3, the half-life runs from 20 tokens for small to 60 tokens for large");
  expect(chart.panels[0].lines[1].points.map(({ value }) => value)).toEqual([Number.NaN, Number.NaN, 60, 9, 2]);
});

test("the table of precision names a sweep that has not been measured", () => {
  const [measured, other] = [madeUpStudy(UNCUT, "one"), madeUpStudy(UNCUT, "two")];
  const weights = { q8: 0.001, q8_int8: 0.002, q4: 0.1 };
  measured.manifest.precision = { positions: 9, temperature: 0.8, weights, temperatures: {} };
  const { chart, lacks } = draw(precisionFigure, other, measured);
  expect(chart.columns.map(({ label }) => label)).toEqual(["cause", "one"]);
  expect(lacks).toEqual(["two is left out, since its precision has not been measured."]);
});
