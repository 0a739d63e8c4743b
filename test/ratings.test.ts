import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analyzeStudy } from "../src/analysis/analyze-study.ts";
import { RatingAnalysis } from "../src/analysis/rating-analysis.ts";
import { buildReport } from "../src/analysis/report.ts";
import { figureInput } from "../src/figures/context.ts";
import { ratingsFigure } from "../src/figures/ratings.ts";
import { prepareSpearman } from "../src/math/weighted-spearman.ts";
import { indexColumns } from "../src/metrics/summary.ts";
import { slimStudy } from "../src/study/copy.ts";
import { formatRows } from "../src/study/rater-file.ts";
import { RATINGS } from "../src/study/ratings.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { utf8 } from "../src/util/strings.ts";
import reference from "./reference/ratings.json";
import { cli, contentsOf, run } from "./support/cli.ts";
import { exported, imported, memoryStore } from "./support/imports.ts";
import { copyFixtureStudy, FIXTURE_STUDY, ROOT, scratch } from "./support/paths.ts";

const DICE = join(ROOT, "test/fixtures/random-ratings.csv");
const HEADER = "trace_id,panel,rater,criterion,score";
const fixture = await openStudyFolder(FIXTURE_STUDY);
const JSONL = await exported(fixture);
const rated = await imported({ "traces.jsonl": JSONL, "any name": readFileSync(DICE, "utf8") });
const { analysis, summaries } = await analyzeStudy(rated, { scope: "head" });

describe("a ratings CSV", () => {
  const traces = [
    { trace_id: "a", response: "091140291647" },
    { trace_id: "b", response: "581919288114" },
  ];
  const read = (rows: string, existing = []) => RATINGS.read(`${HEADER},response\n${rows}`, traces, existing);

  test("reads as a spreadsheet saved it, even where that took a hash for a number", () => {
    const saved =
      "Scores\r\nTrace ID;Panel;Rater;Criterion;Score;Response\r\na;h;x;wit;-1,5;91140291647\r\nb;h;x;wit;1,250;5,81919E+11";
    expect(RATINGS.read(saved, traces)).toEqual(read("a,h,x,wit,-1.5\nb,h,x,wit,1.25"));
  });

  test("is written so that it reads back, with the user's own columns", () => {
    const rows = RATINGS.read(`${HEADER},note\na,h,=x,wit,-2,"so, so"`, traces);
    expect(rows[0]).toMatchObject({ rater: "=x", score: -2, others: { note: "so, so" } });
    expect(RATINGS.read(formatRows(RATINGS, rows), traces)).toEqual(rows);
  });

  test.each([
    ["c,h,x,wit,1", /line 2: the study has no trace "c"; its ids are like "a"/],
    ["a,h,x,,1", /the criterion is empty/],
    ["a,h,x,wit,7/10", /the score "7\/10" is not a number/],
    ['a,h,x,wit,"1,250"', /write it as 1.250 or as 1250/],
    ['a,h,x,wit,"0,5"\na,h,y,wit,1.250', /line 3: .*write it as 1,250 or as 1250/],
    ["a,h,Zo\u00eb,wit,1\na,h,Zoe\u0308,wit,2", /line 3: duplicate of line 2/],
    ["a,h,x,wit,1\na,h,x,wit,1", /line 3: duplicate of line 2/],
    ["a,h,x,wit,1,581919288114", /given to another text/],
    ["b,h,x,wit,2", /"x" has already given "b" 1 for "wit"/],
  ])("refuses %j", (rows, message) => expect(() => read(rows, read("b,h,x,wit,1"))).toThrow(message));

  test("with a column missing is still known for ratings", async () => {
    await expect(imported({ "t.jsonl": JSONL, "r.csv": "trace_id,panel,rater,score\n" })).rejects.toThrow(
      "r.csv: no header row has the columns trace_id, panel, rater, criterion, score",
    );
  });
});

describe("ρ against ratings", () => {
  test("equals SciPy's, with ties, traces left unscored and a constant score", () => {
    const near = (_, value) => (typeof value === "number" ? expect.closeTo(value, 9) : value);
    expect(buildReport(analysis, summaries).ratings).toMatchObject(JSON.parse(JSON.stringify(reference), near));
  });

  test("in a resample is that of the pairs written out as often as they were drawn", () => {
    const small = fc.integer({ min: 0, max: 4 });
    fc.assert(
      fc.property(fc.array(fc.tuple(small, small, small), { maxLength: 12 }), (items) => {
        const rho = (rows, counts) =>
          prepareSpearman(
            rows.map(([a]) => a),
            rows.map(([, b]) => b),
          )(Float64Array.from(rows, counts));
        const copies = items.flatMap((item) => new Array(item[2]).fill(item));
        expect(rho(items, (item) => item[2])).toBe(rho(copies, () => 1));
      }),
      { seed: 14 },
    );
  });

  /** Forty prompts' values and scores, each prompt's repeated in all its `copies`. */
  function correlateCopies(copies: number, arrange = (rows) => rows, prompts = 40) {
    const traces = Array.from({ length: 40 * copies }, (_, i) => ({
      trace_id: `t${i}`,
      prompt_id: `p${i % prompts}`,
      values: [i % 40],
      columns: indexColumns(["x"]),
    }));
    const rows = traces.map(({ trace_id, values: [x] }) => ({
      trace_id,
      panel: "h",
      rater: "a",
      criterion: "c",
      score: x + ((17 * x) % 41),
    }));
    const ratings = new RatingAnalysis(arrange(traces), arrange(rows));
    return { rho: ratings.correlation(ratings.scores[0], "x").rho, interval: ratings.interval(ratings.scores[0], "x") };
  }

  test("has an interval over prompts, which copies of a prompt's trace do not narrow and no order changes", () => {
    const { rho, interval } = correlateCopies(1);
    expect(interval[0]).toBeLessThan(rho - 0.1);
    expect(interval[1]).toBeGreaterThan(rho + 0.1);
    expect(correlateCopies(10).interval).toEqual(interval.map((end) => expect.closeTo(end, 12)));
    expect(correlateCopies(1, (rows) => rows.toReversed())).toEqual({ rho, interval });
  });

  test("has an interval over texts where they all answer one prompt", () => {
    const { interval } = correlateCopies(1, undefined, 1);
    expect(interval).toEqual(correlateCopies(1).interval.map((end) => expect.closeTo(end, 12)));
  });

  test("is drawn for the chosen feature and panel, and not at all without ratings", async () => {
    const draw = (analysis, more) =>
      ratingsFigure(figureInput({ name: "main", manifest: rated.manifest, analysis }, more));
    const { chart, notes } = draw(analysis, { panel: "dice", choices: { feature: "js__p90" } });
    expect(chart.columns.map(({ label }) => label)).toEqual(["feature", "creativity", "warmth"]);
    expect(chart.rows[0][2].value).toBeCloseTo(reference.dice.warmth.js__p90.rho, 9);
    expect(notes).toContain("Panel dice (3 raters) scored 17 of 18 traces, from 6 prompts, for creativity.");
    expect(draw((await analyzeStudy(fixture, { scope: "head" })).analysis)).toBeUndefined();
  });
});

describe("a study's ratings", () => {
  test("go with it when it is copied, merged or slimmed", async () => {
    const files = {};
    for await (const [path, bytes] of rated.files()) files[`study/${path}`] = bytes;
    const more = { ...JSON.parse(JSONL.split("\n")[0]), id: "more", prompt_id: "more" };
    const slim = memoryStore();
    await slimStudy(rated, slim, 1);
    for (const store of [slim, (await imported(files)).source, (await imported({ ...files, more })).source])
      expect(await store.read("ratings.csv")).toEqual(
        utf8(formatRows(RATINGS, RATINGS.read(readFileSync(DICE, "utf8"), summaries))),
      );
  });

  test("are added by import, whole or not at all, and analyze prints them", async () => {
    const out = copyFixtureStudy();
    const [ranks, bad] = ["ranks.csv", "bad.csv"].map((name) => join(scratch(), name));
    writeFileSync(ranks, "prompt_id,panel,rater,temperature,rank\nuses-001,h,a,0.3,1\n");
    writeFileSync(bad, `${HEADER}\ngone,h,a,wit,1\n`);
    expect(await cli(["import", ranks, bad, "--out", out])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/bad.csv: line 2/),
    });
    expect(contentsOf(out)).toEqual(contentsOf(FIXTURE_STUDY));

    expect((await cli(["import", DICE, "--out", out])).stderr).toMatch(/^Added \d+ rows to ratings.csv.\n$/);
    const rho = reference.dice.creativity.n90_p__p10.rho.toFixed(3).replace("-", "−");
    expect(await run(["analyze", out])).toMatch(
      new RegExp(`panel "dice".*creativity +warmth\n.*n90_p__p10 +${rho} \\[`, "s"),
    );
  });
});
