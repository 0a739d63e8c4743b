import fc from "fast-check";
import { expect, test } from "vitest";
import { Analysis } from "../src/analysis/analysis.ts";
import { analyzeStudy } from "../src/analysis/analyze-study.ts";
import { describeLeftOut } from "../src/analysis/left-out.ts";
import { buildReport } from "../src/analysis/report.ts";
import { arrangeColumns, listRecordings } from "../src/app/explore/recordings.ts";
import { FigureBuilder } from "../src/figures/builder.ts";
import { chartCsv } from "../src/figures/chart-csv.ts";
import { FIGURES } from "../src/figures/figures.ts";
import { responseHash } from "../src/metrics/summary.ts";
import { readParquet } from "../src/study/parquet-read.ts";
import { readRankings, studyRankings } from "../src/study/rankings.ts";
import { shortHash } from "../src/util/hash.ts";
import { utf8 } from "../src/util/strings.ts";
import { exported, imported } from "./support/imports.ts";
import { SHAPES } from "./support/replies.ts";
import { sampledLine as line, toJsonl } from "./support/sampled-lines.ts";

const T = [0.3, 0.8, 1.5];
const MIN_P = { min_p: 0.1 };
const PROMPTS = ["a", "b", "c", "d"];

/** Each prompt's traces rank in the order of `temperatures`, or for prompt d, in another. */
const ballots = (temperatures = T, prompts = PROMPTS) =>
  `prompt_id,panel,rater,temperature,rank\n${prompts
    .flatMap((id) =>
      temperatures.map((t, i) => `${id},llm,r,${t},${((i + Number(id === "d")) % temperatures.length) + 1}\n`),
    )
    .join("")}`;
const paperLines = (more = {}) => PROMPTS.flatMap((id) => T.map((t, i) => line(id, t, { appends: i, ...more })));

async function analyzed(lines, rankings = undefined, options = {}) {
  const study = await imported({ "in.jsonl": toJsonl(lines), ...(rankings && { "rankings.csv": rankings }) });
  const { analysis, summaries } = await analyzeStudy(study, { scope: "head", ...options });
  const builder = new FigureBuilder();
  builder.store("own", {
    name: "own",
    manifest: study.manifest,
    variant: "head",
    summaries,
    rankings: await studyRankings(study, summaries),
  });
  const request = { own: ["own"], others: ["own"], family: "", panel: "", ...options };
  const figure = (id: string) => builder.build(id, request);
  const drilldown = (mark) => builder.drilldown(mark, request);
  return {
    study,
    analysis,
    summaries,
    figure,
    drilldown,
    report: buildReport(analysis, summaries),
    notes: describeLeftOut(analysis),
  };
}
const countRows = ({ table1 }) => table1.map(({ condition, positions, appends }) => [condition, positions, appends]);

test("a plain and a min-p run of one prompt are two rows, in either order and under one prompt id or two", async () => {
  const plain = [0, 1, 2].map((sample) => line("a", 1.5, { sample, appends: 2 }));
  const cut = (id: string) => [0, 1, 2].map((sample) => line(id, 1.5, { sample, cuts: MIN_P }));
  for (const lines of [
    [...plain, ...cut("a")],
    [...cut("a"), ...plain],
    [...plain, ...cut("b")],
  ]) {
    expect(countRows((await analyzed(lines)).report)).toEqual([
      ["1.5", 12, 6],
      ["1.5,min_p=0.1", 12, 0],
    ]);
  }
});

test("a thousand samples of one prompt all count", async () => {
  const { report } = await analyzed(
    Array.from({ length: 1000 }, (_, i) => line("a", 1, { id: `t${i}`, appends: i % 2 })),
  );
  expect(countRows(report)).toEqual([["1", 4000, 500]]);
  expect(report.conditions).toMatchObject([{ id: "1", sampler: { temperature: 1 }, traces: 1000 }]);
  expect(report.traces[10]).toMatchObject({ trace_id: "t10", condition: "1", sample: 10 });
});

test("two models are two conditions, and an id that they share gains the model", async () => {
  const { report } = await analyzed([
    line("a", 1, { model: "x", appends: 1 }),
    line("b", 1, { model: "x" }),
    line("a", 1, { model: "y", appends: 3 }),
  ]);
  expect(countRows(report)).toEqual([
    ["x@1", 8, 1],
    ["y@1", 4, 3],
  ]);
  expect(report.traces.map(({ trace_id }) => trace_id)).toEqual(["a@1,model=x", "a@1,model=y", "b@1"]);
});

test("a report that compares no conditions does not say that some are left out of a comparison", async () => {
  const { analysis, notes } = await analyzed(
    [1, 2, 3, 4, 5].map((t) => line("a", t)).concat(line("a", 1, { cuts: MIN_P })),
  );
  expect(notes).toEqual([expect.stringContaining("not compared")]);
  expect(describeLeftOut(analysis, true)).toEqual([]);
});

test("one stray trace is in Table 1 and counted aloud, and Table 2 stays as it was", async () => {
  const before = await analyzed(paperLines(), ballots());
  const { report, notes, figure, drilldown } = await analyzed([...paperLines(), line("a", 2)], ballots());
  expect(report.correlations.llm.control_temperature).toMatchObject({ n: 4, rho: (1 + 1 + 1 - 0.5) / 4 });
  expect(report.correlations).toEqual(before.report.correlations);
  expect(notes).toEqual(["In Table 1, but not compared: 1 trace at T = 2."]);
  const { mark } = figure("table-1").chart.rows[3][4];
  expect(drilldown(mark)).toMatchObject({ where: "T = 2", rows: [{ trace: "a@2" }] });
});

test("float32 spellings of a temperature are that temperature", async () => {
  const lines = PROMPTS.flatMap((id) => T.map((t) => line(id, id < "c" ? t : Math.fround(t))));
  const { study, report } = await analyzed(lines, ballots());
  expect([study.manifest.temperatures, report.table1.map((row) => row.temperature)]).toEqual([T, T]);
  expect(report.correlations.llm.control_temperature.n).toBe(4);
});

test("samples are averaged within a prompt, and only the ranked ones count against a panel", async () => {
  const lines = [
    ...[0, 0, 3].map((appends, sample) => line("a", 1, { sample, appends })),
    line("b", 1, { appends: 3 }),
    line("a", 2),
    line("b", 2),
  ];
  const { analysis, summaries } = await analyzed(lines);
  const appended = { value: "appended__mean" };
  expect(analysis.mean(appended, 0)).toEqual({ value: 0.5, interval: [0.25, 0.75], n: 2 });
  expect(analysis.pooled(appended, 0)).toBe(6 / 16);
  const rankings = [1, 2].map((t) => ({
    prompt_id: "a",
    trace_id: `a@${t}`,
    temperature: t,
    panel: "p",
    rater: "r",
    rank: t,
  }));
  const ranked = new Analysis({ prompts: ["a"], variant: "head", summaries: new Map([["head", summaries]]), rankings });
  expect([ranked.rows(appended), ranked.rows(appended, { panel: "p" })]).toEqual([[[0.25, 0]], [[0, 0]]]);
});

test("what is no sample, or not picked, is counted aloud", async () => {
  const changed = line("a", 0.3, { id: "changed" });
  changed.steps[2].sampler = { temperature: 0.3, top_k: 1 };
  const odd = [
    changed,
    line("a", 0.3, { id: "s", origin: "supplied" }),
    line("a", 0.3, { id: "b", parent: { id: "a@0.3", position: 1 } }),
  ];
  const { report, notes } = await analyzed([...paperLines(), ...odd], ballots(), { conditions: ["1.5", "0.3"] });
  expect(countRows(report)).toEqual([
    ["0.3", 16, 0],
    ["1.5", 16, 8],
  ]);
  expect(report.correlations.llm.control_temperature.pair_accuracy).toEqual({ "0.3|1.5": 0.75 });
  expect(notes).toEqual([
    "Left out, as samples of no condition: 1 branch, 1 supplied text, 1 trace whose sampler changes.",
    "Left out, as not picked: 4 traces at T = 0.8.",
  ]);
});

test("an earlier ballot on a trace whose cuts change is still read, and counted as left out", async () => {
  const lines = paperLines();
  lines[0].steps[2].sampler = { temperature: 0.3, top_k: 1 };
  lines[0].text = "Rain";
  const { summaries, notes } = await analyzed(lines, ballots());
  const csv = `prompt_id,panel,rater,temperature,rank,response\na,llm,r,0.3,1,${responseHash("Rain")}\n`;
  expect(readRankings(csv, summaries)).toMatchObject([{ trace_id: "a@0.3" }]);
  expect(notes).toContain("Left out of the correlations: 1 prompt with no trace at T = 0.3.");
});

test("the paper's values stand only beside conditions like the paper's", async () => {
  const countReported = ({ figure }) =>
    FIGURES.map(({ id }) => figure(id)).filter(
      (spec) => spec?.reported?.length || (spec?.chart && chartCsv(spec.chart, "").includes("reported by the paper")),
    ).length;
  expect(countReported(await analyzed(paperLines(), ballots()))).toBeGreaterThan(6);
  expect(countReported(await analyzed(paperLines({ cuts: MIN_P }), ballots()))).toBe(0);

  const { figure } = await analyzed([...paperLines(), ...paperLines({ cuts: MIN_P })]);
  const { chart, caption } = figure("figure-3");
  const panel = chart.panels.find(({ title }) => title === "post_cum_on_pre90__mean");
  expect(panel.x.filter((_, t) => panel.reported[t] !== undefined)).toEqual(["0.3a", "0.8a", "1.5a"]);
  expect(caption).toContain("After a temperature, a is no cut; b is min-p 0.1 after T.");
  expect(figure("table-1").chart.rows.map((cells) => cells[5].value)).toEqual([
    100,
    100,
    200,
    undefined,
    undefined,
    undefined,
    undefined,
  ]);
  for (const { id } of FIGURES) expect(JSON.stringify(figure(id)), id).not.toMatch(/undefined|NaN/);
});

test("the features' files have each trace's family, condition and text", async () => {
  const { study } = await analyzed([line("a", 1.5, { cuts: MIN_P, family: "uses", text: "Rain" })]);
  const { columns } = await readParquet(await study.source.read("features-head.parquet"));
  expect(columns).toMatchObject({ family: ["uses"], condition: ["1.5,min_p=0.1"], text: ["Rain"] });
  expect((await study.stored("features-head"))[0].condition).toEqual(study.manifest.conditions[0]);
});

test("shuffling an import's lines changes no number", async () => {
  const prompts = [..."abcdefg"];
  const others = [{ model: "y" }, { cuts: MIN_P }, { id: "x" }, { id: "y" }];
  const lines = prompts.flatMap((id, p) => [
    ...T.map((t, i) => line(id, t, { appends: (p * i + p) % 4 })),
    ...others.map((more, i) => line(id, 2, { ...more, id: more.id && id + more.id, appends: (p + i) % 3 })),
  ]);
  const numbers = async (given) => {
    const results = [await analyzed(given, ballots(T, prompts)), await analyzed(given, undefined)];
    return results.map(({ report, figure }) => ({
      ...report,
      traces: Object.fromEntries(report.traces.map((trace) => [trace.trace_id, trace])),
      charts: FIGURES.map(({ id }) => figure(id)?.chart).map((chart) => chart && chartCsv(chart, "")),
    }));
  };
  const expected = await numbers(lines);
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(lines, { minLength: lines.length }), async (shuffled) => {
      expect(await numbers(shuffled)).toEqual(expected);
    }),
    { numRuns: 3, seed: 14 },
  );
}, 30_000);

test("replies are numbered in the order of their lines, which changes no statistic", async () => {
  const noise = (...keys) => Number.parseInt(shortHash(keys.join(), 6), 16) / 2 ** 24;
  const reply = (prompt, temperature, sample) => {
    const written = Array.from({ length: 8 + 3 * sample }, (_, i) => {
      const draw = (key) => noise(prompt, temperature, sample, i, key);
      const all = [0, 1, 2, 3, 4].map((rank) => ({
        id: rank,
        bytes: utf8(` w${rank}${i % 3}`),
        logprob: -0.9 - rank * (i ? 0.6 + draw("gap") : 1),
      }));
      return { top: all.slice(0, 4), drawn: all[Math.floor(draw("rank") * (2 + 2 * temperature))] };
    });
    return { prompt_id: prompt, temperature, response: SHAPES["OpenAI chat"](written) };
  };
  const replies = [..."abcdefg"].flatMap((id) => T.flatMap((t) => [0, 1, 2].map((sample) => reply(id, t, sample))));
  const numbers = async (given) => {
    const { report, figure } = await analyzed(given);
    const charts = FIGURES.map(({ id }) => figure(id)?.chart).map((chart) => chart && chartCsv(chart, ""));
    // A sum may round otherwise in another order.
    const round = (text: string) => text.replace(/\d\.\d{9,}(e-\d+)?/g, (value) => Number(value).toFixed(7));
    return [JSON.stringify({ ...report, traces: [] }, null, 1), ...charts].map((text) => round(text ?? ""));
  };
  expect(await numbers(replies.toReversed())).toEqual(await numbers(replies));
}, 30_000);

test("Explore shows three of thirty conditions, and a link reaches every sample", async () => {
  const setups = [undefined, MIN_P, { top_k: 1 }, { top_k: 2 }, { top_p: 0.9 }, { top_p: 0.5 }];
  const lines = setups.flatMap((cuts) =>
    [0.7, 1, 1.5, 2, 3].flatMap((t) => [0, 1, 2].map((sample) => line("a", t, { cuts, sample }))),
  );
  const { study, analysis } = await analyzed(lines);
  expect(analysis.axis.keys).toEqual(["0.7", "1", "1.5", "2", "3"]);
  const traces = await study.traces(study.manifest.prompts[0]);
  const recordings = listRecordings(traces);
  const show = (asked) => arrangeColumns(recordings, asked).map(({ trace }) => trace.id);
  expect(show({})).toEqual(["a@0.7", "a@1", "a@1.5"]);
  expect(show({ names: ["2", "2,min_p=0.1"], samples: [0, 2] })).toEqual(["a@2", "a@2,min_p=0.1-3", "a@1.5"]);
  for (const { id } of traces) expect(show({ trace: id })).toContain(id);
});

/** A reply of llama.cpp with `post_sampling_probs`, which draws each of the `words` from among two. */
function maskedReply(words: string[], settings = {}, withIds = true) {
  const entry = (token: string, prob: number, id: number) => ({ token, prob, ...(withIds && { id }) });
  const positions = words.map((word, i) => ({
    ...entry(word, 0.6, i + 1),
    top_probs: [entry(word, 0.6, i + 1), entry(" or", 0.4, 0)],
  }));
  const generation_settings = { temperature: 1.5, samplers: ["top_p", "temperature"], ...settings };
  return { prompt_id: "p", content: words.join(""), completion_probabilities: positions, generation_settings };
}

test("a reply that lists only what its cut left is a sample of that cut, and is not cut again", async () => {
  const { report } = await analyzed([maskedReply([" a"]), maskedReply([" a"], { top_p: 0.5 })]);
  expect(report.table1.map(({ condition }) => condition)).toEqual(["1.5", "1.5,top_p=0.5,order=before"]);
  expect(report.traces[1].features).toEqual(report.traces[0].features);
});

test("diversity compares tokens by their spelling where two imports made up their ids", async () => {
  const texts = [
    [" a", " b"],
    [" c", " d"],
  ];
  const studies = await Promise.all(texts.map((words) => imported({ "r.json": maskedReply(words, {}, false) })));
  const lines = await Promise.all(studies.map(async (one, i) => ({ ...JSON.parse(await exported(one)), id: `${i}` })));
  expect(lines[0].steps.map(({ id }) => id)).toEqual(lines[1].steps.map(({ id }) => id));
  expect((await analyzed(lines)).report.conditions[0].diversity).toBe(1);
});

test("samples that a panel did not rank are counted aloud", async () => {
  const rankings = "trace_id,panel,rater,rank\na@0.3,llm,r,1\na@0.8,llm,r,2";
  const { analysis } = await analyzed([line("a", 0.3), line("a", 0.8), line("a", 0.8, { sample: 1 })], rankings);
  expect(describeLeftOut(analysis)).toEqual([
    "Left out of the correlations with panel llm: 1 sample that it did not rank.",
  ]);
});
