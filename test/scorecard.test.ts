import { describe, expect, test } from "vitest";
import { Analysis } from "../src/analysis/analysis.ts";
import { analyzeStudy } from "../src/analysis/analyze-study.ts";
import { buildScorecard } from "../src/analysis/scorecard.ts";
import { judge, reaching } from "../src/analysis/verdicts.ts";
import { figureInput } from "../src/figures/context.ts";
import { FIGURE } from "../src/figures/figures.ts";
import { BASELINE_IDS } from "../src/metrics/features.ts";
import { TABLE_2_FEATURES } from "../src/metrics/paper-features.ts";
import { indexColumns } from "../src/metrics/summary.ts";
import { BUNDLED_STUDY } from "../src/site/site-studies.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { makeCondition } from "../src/trace/condition.ts";

/** Its raters like the hottest text best. Nothing collapses, the baselines follow the ranks, and the features run against them. */
function contrary({
  count = 40,
  temperatures = [0.3, 0.8, 1.5],
  panels = ["llm"],
  cuts = {},
  variant = "head",
  ...facts
} = {}) {
  const prompts = Array.from({ length: count }, (_, p) => `p${p}`);
  const summaries = prompts.flatMap((prompt_id) =>
    temperatures.map((temperature, t) => {
      const values = {
        ...Object.fromEntries(TABLE_2_FEATURES.map((id) => [id, id.startsWith("pre_cum") ? -t : t])),
        ...Object.fromEntries(BASELINE_IDS.map((id) => [id, t])),
        post_cum_on_pre90__mean: 0.99,
      };
      return {
        prompt_id,
        trace_id: `${prompt_id}@${t}`,
        temperature,
        condition: makeCondition({}, { temperature, ...cuts }),
        k: 200,
        positions: 300,
        appends: 3 * t,
        values: Object.values(values),
        columns: indexColumns(Object.keys(values)),
        ...facts,
      };
    }),
  );
  const rankings = panels.flatMap((panel) =>
    summaries.map(({ prompt_id, trace_id }, i) => ({ prompt_id, trace_id, panel, rater: "a", rank: 3 - (i % 3) })),
  );
  return new Analysis({ prompts, variant, summaries: new Map([[variant, summaries]]), rankings });
}

const readVerdicts = ({ claims }) => Object.fromEntries(claims.map(({ id, verdict }) => [id, verdict]));
const findClaim = (analysis, wanted: string, panels = undefined) =>
  buildScorecard(analysis, panels).claims.find(({ id }) => id === wanted);
const heading = (id: string, analysis) => FIGURE[id].build(figureInput({ name: "s", manifest: {}, analysis })).title;

const bundled = await analyzeStudy(await openStudyFolder(BUNDLED_STUDY), { scope: "head" });

describe("the bundled study", () => {
  const { analysis } = bundled;

  test("has the verdicts that docs/results.md gives", () => {
    const scorecard = buildScorecard(analysis);
    expect(scorecard.summary).toMatch(/^The collapse of text at T = 1.5 replicates; .* but no better than/);
    expect(readVerdicts(scorecard)).toEqual({
      "hottest-last": "holds",
      appends: "holds",
      leak: "holds",
      width: "holds",
      "head-mass": "fails",
      "top-feature": "holds",
      lead: "qualified",
      "coherent-pair": "holds",
      "next-features": "holds",
      "last-features": "weaker",
      "baselines-alike": "fails",
      "top-feature-people": "untested",
      "judges-people": "untested",
    });
    expect(findClaim(analysis, "appends").value).toBeCloseTo(0.8407, 4);
    for (const { figure } of scorecard.claims) expect(FIGURE).toHaveProperty(figure);
  });

  test("and headings that state them", () => {
    expect(["table-1", "figure-1", "figure-4", "check-ties"].map((id) => heading(id, analysis))).toEqual([
      "84% of draws at T = 1.5 fall outside the top 200; the next highest rate is 0.58%",
      "On average, model judges put T = 0.8 first and T = 1.5 last",
      "The paper’s top feature beats the baselines by 0.22, but does no better than just marking the hottest text",
      expect.stringContaining("The lead comes from ties"),
    ]);
    expect(findClaim(analysis, "lead").found).toMatch(/^by 0.22,/);
  });
});

describe("another study", () => {
  test("turns every verdict, the sentence and the headings", () => {
    const analysis = contrary({ panels: ["llm", "human"] });
    const scorecard = buildScorecard(analysis);
    expect(scorecard.summary).toBe(
      "The collapse of text at T = 1.5 does not replicate; the paper’s best measure does not predict the creativity ranking as reported.",
    );
    const holding = scorecard.claims.filter(({ verdict }) => verdict !== "fails");
    expect(readVerdicts({ claims: holding })).toEqual({
      "head-mass": "holds",
      "baselines-alike": "holds",
      "judges-people": "holds",
    });
    expect(heading("figure-1", analysis)).toBe(
      "On average, model judges put T = 1.5 first and T = 0.3 last (panel llm)",
    );
    expect(heading("figure-4", contrary())).toBe("The paper’s top feature points the opposite way here");
    expect(heading("check-ties", contrary())).toBe("The top feature has no lead over the baselines to explain");
    expect(buildScorecard(contrary({ appends: 270 })).summary).toContain("replicates in part");
    expect(buildScorecard(contrary({ k: 20 })).summary).toContain("does not replicate, as far as it is tested;");
  });

  test("is judged by the chosen panel, against the paper's value for that kind", () => {
    const analysis = contrary({ panels: ["llm", "human"] });
    expect(findClaim(analysis, "top-feature", ["human"]).reported).toBe("ρ 0.87");
    expect(findClaim(analysis, "hottest-last", ["human"])).toMatchObject({
      reported: "nearly always",
      found: "0%, by people",
    });
    expect(findClaim(analysis, "top-feature", ["llm"]).reported).toBe("ρ 0.92");
    expect(findClaim(analysis, "top-feature-people", ["llm"]).found).toBe("people are filtered out");
  });

  test.each([
    [{ count: 19 }, "leak", "only 19 prompts to go by"],
    [{ cuts: { min_p: 0.1 } }, "leak", "no texts at T = 1.5 without a cut"],
    [{ cuts: { min_p: 0.1 } }, "top-feature", "not the paper’s three conditions"],
    [{ temperatures: [0.3, 0.8, 1.2] }, "hottest-last", "not the paper’s three conditions"],
    [{ variant: "full" }, "width", "the filter is on the whole vocabulary"],
    [{ k: 20 }, "appends", "it keeps the top 20 logits"],
    [{ k: 20 }, "lead", "it keeps the top 20 logits"],
    [{ k: null, appends: null }, "head-mass", "K is not stated"],
    [{ positions: 40 }, "width", "no text is longer than 40 tokens"],
    [{ panels: [] }, "top-feature", "no rankings"],
  ])("with %o leaves %s untested", (options, id, found) => {
    expect(findClaim(contrary(options), id)).toMatchObject({ verdict: "untested", found, value: null });
  });

  test("that can test nothing says so", () => {
    expect(buildScorecard(contrary({ count: 0 })).summary).toBe("This study cannot test the paper’s main claims.");
  });
});

test("a claim holds from nine tenths of the reported value, fails under a half, and an interval may leave it open", () => {
  const decide = (value, interval = null) => judge({ value, interval, n: 20 }, reaching(10), "").verdict;
  expect([9, 8.9, 5, 4.9].map((value) => decide(value))).toEqual(["holds", "weaker", "weaker", "fails"]);
  expect([decide(9.5, [6, 12]), decide(9.5, [4, 12])]).toEqual(["holds", "untested"]);
});
