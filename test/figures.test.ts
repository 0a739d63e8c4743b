import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { Analysis } from "../src/analysis/analysis.ts";
import { FigureBuilder } from "../src/figures/builder.ts";
import { chartCsv } from "../src/figures/chart-csv.ts";
import { figureInput } from "../src/figures/context.ts";
import { drilldownRows } from "../src/figures/drilldown.ts";
import { figure3, figure4 } from "../src/figures/feature-figures.ts";
import { FIGURES } from "../src/figures/figures.ts";
import { figure1, figure2 } from "../src/figures/rank-figures.ts";
import { ceiling } from "../src/figures/ranking-checks.ts";
import { mean } from "../src/math/aggregates.ts";
import { gapInterval } from "../src/math/bootstrap.ts";
import { correlate } from "../src/math/statistics.ts";
import { findColumn, listColumns } from "../src/metrics/columns.ts";
import { computeDiagnostics, DIAGNOSTIC } from "../src/metrics/diagnostics.ts";
import { METRIC } from "../src/metrics/metrics.ts";
import { STORED_VARIANTS, summaryValue, variantName } from "../src/metrics/summary.ts";
import { readRankings } from "../src/study/rankings.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { computeSummaries } from "../src/study/summaries.ts";
import { cutHeads } from "../src/trace/trace.ts";
import { FIXTURE_STUDY, ROOT } from "./support/paths.ts";

const T = [0.3, 0.8, 1.5];
const study = await openStudyFolder(FIXTURE_STUDY);
const prompts = study.manifest.prompts.map(({ id }) => id);
const summaries = new Map();
for (const variant of STORED_VARIANTS)
  summaries.set(variantName(variant), await computeSummaries(study, variant, { diagnostics: true }));
const dice = readRankings(readFileSync(join(ROOT, "test/fixtures/random-rankings.csv"), "utf8"), summaries.get("head"));

const ballots = (panel: string, rater: string, ranksOf: (p: number) => number[]) =>
  prompts.flatMap((prompt_id, p) =>
    ranksOf(p).map((rank, t) => ({ prompt_id, panel, rater, trace_id: `${prompt_id}@${T[t]}`, rank })),
  );
function contextOf(more = {}) {
  const analysis = new Analysis({ prompts, variant: "head", summaries, rankings: dice, ...more });
  const named = { name: "main", manifest: study.manifest, analysis };
  return figureInput(named, { others: [{ ...named, name: "other" }], choices: { feature: "js__p10" } });
}

describe("statistics", () => {
  test("with the hottest last, a tie scores 0.866, or 1 where the panel ties too, and a coin flip 0.75", () => {
    const ranks = [
      [1, 2, 3],
      [2, 1, 3],
      [1.5, 1.5, 3],
    ];
    const { byPrompt } = correlate(
      ranks.map(() => [1, 1, 40]),
      ranks,
      T,
    );
    expect(byPrompt).toEqual([expect.closeTo(Math.sqrt(3) / 2, 12), expect.closeTo(Math.sqrt(3) / 2, 12), 1]);
    expect(correlate([T, T], ranks.slice(0, 2), T)).toMatchObject({
      rho: 0.75,
      pair_accuracy: { "0.3|0.8": 0.5, "0.8|1.5": 1 },
    });
  });

  test("the interval is the normal one for many prompts, and the same every time", () => {
    const ranks = Array.from({ length: 400 }, (_, p) => (p % 2 ? [1, 2, 3] : [2, 1, 3]));
    const interval = () =>
      correlate(
        ranks.map(() => T),
        ranks,
        T,
      ).rho_interval;
    // ρ is 1 or 0.5, so its standard error is 0.25 / √400.
    expect(interval()).toEqual([expect.closeTo(0.75 - 0.0245, 2), expect.closeTo(0.75 + 0.0245, 2)]);
    const first = interval();
    correlate(new Array(900).fill(T), new Array(900).fill(T), T);
    expect(interval()).toEqual(first);
  });

  test("a gap is paired: a constant difference has no spread", () => {
    const a = Array.from({ length: 50 }, (_, p) => 0.5 + (p % 7) / 20);
    expect(
      gapInterval(
        a,
        a.map((value) => 0.25 - value),
      ),
    ).toEqual([expect.closeTo(0.25, 9), expect.closeTo(0.25, 9)]);
  });

  test("one rater against the others leaves that rater out", () => {
    const rankings = [
      ...ballots("h", "a", () => [3, 2, 1]),
      ...ballots("h", "b", () => [1, 2, 3]),
      ...ballots("h", "c", () => [10, 20, 30]),
    ];
    const [, rest] = ceiling(contextOf({ rankings })).chart.groups;
    expect(rest.rows.map((row) => row.value)).toEqual([-1, Number.NaN, Number.NaN]);
  });

  test("a baseline that is cut flags the hot side, whichever way it points", () => {
    for (const flag of ["predictive_entropy", "top1_margin"]) {
      expect(contextOf().analysis.rows({ flag })).toEqual(prompts.map(() => [0, 0, 1]));
    }
  });
});

describe("diagnostics", () => {
  // Ten equal tokens, of which the head holds nine.
  const tail = { depths: Int32Array.of(0), counts: Int32Array.of(1) };
  const step = { id: 0, depth: 0, rank: 1, head: new Int32Array(9), ids: new Int32Array(0), tail };
  const trace = { temperature: 2, k: 9, steps: [step, { ...step, rank: 10 }] };

  test("a width is censored where the head, with its append, holds less than α", () => {
    const diagnostics = computeDiagnostics(trace, trace, "head", [2]);
    expect([90, 95].map((alpha) => diagnostics[DIAGNOSTIC.censored(alpha, "q").id])).toEqual([0, 0.5]);
    expect([diagnostics[DIAGNOSTIC.pastHead.id], diagnostics[DIAGNOSTIC.appended.id]]).toEqual([
      expect.closeTo(0.05, 6),
      0.5,
    ]);
    expect(computeDiagnostics(cutHeads(trace, 4), trace, "head", [2])[DIAGNOSTIC.pastHead.id]).toBeCloseTo(0.55, 6);
  });

  test("without a tail, only a stated head mass tells, and only of p", () => {
    const bare = { ...trace, steps: [{ ...step, tail: undefined, headMass: 0.93 }] };
    const diagnostics = computeDiagnostics(bare, bare, "head", [2]);
    expect([90, 95].map((alpha) => diagnostics[DIAGNOSTIC.censored(alpha, "p").id])).toEqual([0, 1]);
    expect(diagnostics[DIAGNOSTIC.censored(90, "q").id]).toBeNaN();
  });

  test("on real traces it agrees with the features, and re-tempering with a trace recorded at that temperature", async () => {
    for (const summary of summaries.get("full"))
      expect(summaryValue(summary, DIAGNOSTIC.leakage.id)).toBeCloseTo(
        1 - summaryValue(summary, "post_cum_on_pre90__mean"),
        6,
      );
    const [cool] = await study.traces(study.manifest.prompts[0]);
    const heated = { ...cool, temperature: 1.5 };
    expect(computeDiagnostics(cool, cool, "full", T)[DIAGNOSTIC.leakageIf(1.5).id]).toBe(
      computeDiagnostics(heated, heated, "full", T)[DIAGNOSTIC.leakage.id],
    );
    // At the first position every temperature has read the same text.
    const [a, b, c] = contextOf({ variant: "full" }).analysis.rows({
      value: DIAGNOSTIC.stretch(METRIC.n90_p, 1).id,
    })[0];
    expect([a, b]).toEqual([c, c]);
  });
});

describe("figures", () => {
  const rowsOf = ({ chart }) => (chart ? Papa.parse(chartCsv(chart, "here").trim(), { header: true }).data : []);

  test("with no rankings, whatever needs them is the paper's alone, and says what is lacking", () => {
    const context = contextOf({ rankings: [] });
    for (const build of [figure2, figure4, ceiling]) {
      expect(new Set(rowsOf(build(context)).map((row) => row.source))).toEqual(new Set(["reported by the paper"]));
    }
    expect(figure1(context)).toMatchObject({
      chart: undefined,
      wantsPeople: true,
      lacks: [expect.stringContaining("no whole ballot")],
    });
    expect(rowsOf(figure3(context)).filter((row) => row.source === "this study")).toHaveLength(36);
  });

  test("any subset of traces, ballots and temperatures gives figures with no broken number", () => {
    fc.assert(
      fc.property(
        fc.subarray(T, { minLength: 1 }),
        fc.subarray(dice),
        fc.subarray([...summaries.get("head").keys()], { minLength: 1 }),
        (temperatures, rankings, kept) => {
          const keep = (list) =>
            kept.map((i) => list[i]).filter(({ temperature }) => temperatures.includes(temperature));
          const some = new Map([...summaries].map(([name, list]) => [name, keep(list)]));
          const context = contextOf({ rankings, summaries: some });
          for (const { id, build } of FIGURES) {
            const spec = build(context) ?? {};
            expect(
              [spec.title, spec.caption, spec.notes, spec.lacks, JSON.stringify([rowsOf(spec), spec.scorecard])].join(
                " ",
              ),
              id,
            ).not.toMatch(/NaN|undefined|Infinity/);
          }
        },
      ),
      { numRuns: 30, seed: 13 },
    );
  });

  test("the prompts behind a mark average to it, and the worst disagreement comes first", () => {
    const context = contextOf({ rankings: ballots("llm", "a", (p) => (p === 4 ? [3, 2, 1] : [1, 2, 3])) });
    for (const row of figure4(context).chart.groups[0].rows) {
      expect(Math.abs(mean(drilldownRows(context.analysis, row.mark).map(({ rho }) => rho)))).toBeCloseTo(
        row.value,
        12,
      );
    }
    for (const value of ["predictive_entropy", "top1_margin"]) {
      expect(drilldownRows(context.analysis, { of: { value }, against: { panel: "llm" } })[0].prompt).toBe(prompts[4]);
    }
    for (const { value, mark } of figure3(context).chart.panels.map((panel) => panel.lines[0].points[1])) {
      expect(mean(drilldownRows(context.analysis, mark).map(({ values }) => values[1]))).toBeCloseTo(value, 9);
    }
  });

  test("a rater's name stays text in an export", () => {
    const rankings = ballots("llm", '=SUM(1,"2")', () => [1, 2, 3]);
    expect(rowsOf(figure1(contextOf({ rankings })))[0]).toMatchObject({
      series: `'=SUM(1,"2")`,
      value: "1",
      provenance: "here",
    });
  });
});

describe("the tables", () => {
  test("every stored column is in the table of columns, once, under a plain name of its own", () => {
    const columns = listColumns(T);
    const stored = [...summaries.get("full")[0].columns.keys()];
    const listed = columns.filter(({ kind }) => kind !== "control").map(({ id }) => id);
    expect(listed.toSorted()).toEqual(stored.toSorted());
    expect(new Set(columns.map(({ name }) => name)).size).toBe(columns.length);
    for (const { id, name, meaning } of columns) expect(`${name}. ${meaning}`, id).toMatch(/^[^_#]+\. [^_#]+\.$/);
    expect(findColumn("leakage90__mean_if_1.5", T)).toMatchObject({ temperature: 1.5, metric: METRIC.leakage90 });
    expect(findColumn("leakage90__mean_if_1.5", [1])).toBeUndefined();
  });

  const builder = new FigureBuilder();
  for (const [variant, list] of summaries)
    builder.store(variant, { name: "main", manifest: study.manifest, variant, summaries: list, rankings: dice });
  const request = { own: [...summaries.keys()], others: ["head"], family: "", panel: "" };

  test("the outline, every figure and a drill-down are plain data, which a worker can send", () => {
    expect(new Set(FIGURES.map(({ id }) => id)).size).toBe(FIGURES.length);
    const drilldown = builder.drilldown({ of: { value: "js__p10" }, temperature: 0.8 }, request);
    expect(drilldown.rows).toHaveLength(prompts.length);
    for (const answer of [builder.outline(), drilldown, ...FIGURES.map(({ id }) => builder.build(id, request))])
      expect(structuredClone(answer)).toEqual(answer);
  });

  test("a figure of several studies names its family, tells a sweep from its model's other study, and says that lengths differ", () => {
    const [source] = study.manifest.provenance;
    const manifest = {
      ...study.manifest,
      temperatures: [1, 2, 3, 4, 5],
      provenance: [{ ...source, max_new_tokens: 7 }],
    };
    builder.store("sweep", {
      name: "sweep",
      manifest,
      variant: "head",
      summaries: summaries.get("head"),
      rankings: [],
    });
    const both = { ...request, others: ["sweep"], family: "uses" };
    const { title, provenance, lacks, chart } = builder.build("compare-features", both);
    expect(provenance.match(/2 prompts of family uses/g)).toHaveLength(2);
    expect(title).toMatch(/^At T = 1.5, (\S+) leaks \S+ and \1 sweep leaks/);
    expect(lacks[0]).toMatch(/differ in length, up to \d+ tokens against 7/);
    expect(builder.drilldown(chart.panels[0].lines[1].points[0].mark, both).studyName).toMatch(/ sweep$/);
  });

  test("a figure that does not need the variants is the same without them", () => {
    for (const { id } of FIGURES.filter(({ needs }) => !needs.includes("variants")))
      expect(builder.build(id, { ...request, own: ["head"] }), id).toEqual(builder.build(id, request));
  });
});
