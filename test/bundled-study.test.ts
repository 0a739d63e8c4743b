import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { median, range } from "d3";
import { expect, test } from "vitest";
import { fixed } from "../src/figures/format.ts";
import { isKnown } from "../src/math/aggregates.ts";
import { TABLE_2_FEATURES } from "../src/metrics/paper-features.ts";
import { summarize, summaryValue } from "../src/metrics/summary.ts";
import { BUNDLED_STUDY, siteStudies, studyIndex } from "../src/site/site-studies.ts";
import { studyRankings } from "../src/study/rankings.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { loadSummaries } from "../src/study/summaries.ts";
import { parseLines, run } from "./support/cli.ts";
import { ROOT } from "./support/paths.ts";

const study = await openStudyFolder(BUNDLED_STUDY);
const { prompts, temperatures } = study.manifest;
const bytesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).reduce(
    (sum, path) => sum + statSync(join(folder, path)).size,
    0,
  );

test("it holds three traces of every prompt, in 52 MB", () => {
  const listed = parseLines(readFileSync(join(ROOT, "prompts/prompts.jsonl"), "utf8"));
  expect(prompts).toMatchObject(listed.map((prompt) => ({ ...prompt, traces: 3 })));
  expect(bytesIn(BUNDLED_STUDY)).toBeLessThan(52e6);
});

test("the list of bundled studies, which the development server hands out as it is, agrees with them", async () => {
  await expect(await studyIndex(siteStudies([]))).toMatchFileSnapshot("../public/studies/index.json");
});

test("its stored summaries are current, so that the page need not fetch every trace", async () => {
  const stored = (await study.stored("features-full")).slice(-3);
  summarize(await study.traces(prompts.at(-1)), { scope: "full" }, temperatures).forEach(({ values, columns }, i) => {
    const near = [...values].map((value) => (Number.isNaN(value) ? value : expect.closeTo(value, 3)));
    expect([...stored[i].values]).toEqual(near);
    expect(stored[i].columns).toEqual(columns);
  });
});

test("it has two whole model passes and no human ballot, and docs/results.md gives their numbers", async () => {
  const rankings = await studyRankings(study, await loadSummaries(study));
  expect(rankings).toHaveLength(2 * 3 * 500);
  expect(new Set(rankings.map(({ panel, rater }) => `${panel} ${rater}`))).toEqual(
    new Set(["llm claude-pass-1", "llm claude-pass-2"]),
  );
  const { llm } = JSON.parse(await run(["analyze", BUNDLED_STUDY, "--json"])).correlations;
  const lines = readFileSync(join(ROOT, "docs/results.md"), "utf8").split("\n");
  for (const id of TABLE_2_FEATURES) {
    const [low, high] = llm[id].rho_interval.map((end) => fixed(end));
    expect(lines.findLast((line) => line.startsWith("|") && line.includes(`(\`${id}\`)`))).toContain(
      `${fixed(llm[id].rho)} [${low}, ${high}]`,
    );
  }
});

test("495 of its hot texts come apart, at a median of 13, and no cool one does", async () => {
  const summaries = await loadSummaries(study);
  const [cool, warm, hot] = temperatures.map((temperature) =>
    summaries.filter((summary) => summary.temperature === temperature).map((one) => summaryValue(one, "apart_at")),
  );
  expect([cool, warm, hot].map((places) => places.filter(isKnown).length)).toEqual([0, 0, 495]);
  expect(median(hot)).toBe(13);
});

test("computing it again, on every core, gives the stored report", async () => {
  const report = async (...flags: string[]) => JSON.parse(await run(["analyze", BUNDLED_STUDY, "--json", ...flags]));
  const [stored, computed] = [await report(), await report("--recompute")];
  expect(computed.correlations).toEqual(stored.correlations);
  expect(computed.traces.map(({ trace_id }) => trace_id)).toEqual(stored.traces.map(({ trace_id }) => trace_id));
});

const results = readFileSync(join(ROOT, "docs/results.md"), "utf8").replaceAll(/\s+/g, " ");

test("all the bundled studies stay under 110 MB", () => expect(bytesIn(join(BUNDLED_STUDY, ".."))).toBeLessThan(110e6));

test("the study of samplers is whole and scored, and docs/results.md gives its findings", async () => {
  const folder = join(BUNDLED_STUDY, "../samplers");
  const { manifest } = await openStudyFolder(folder);
  expect(manifest.prompts).toMatchObject(prompts.slice(0, 12).map(({ id }) => ({ id, traces: 90 })));
  expect(readFileSync(join(folder, "ratings.csv"), "utf8").trim().split("\n")).toHaveLength(1 + 2 * 1080);
  const [map, tradeoff, feature] = await Promise.all(
    ["samplers", "tradeoff", "cut-feature"].map((name) => run(["figure", name, folder])),
  );
  const cells = [...map.matchAll(/(\d+) of 36.*?coherence\s([\d.]+)/g)].map(
    ([, count, score]) => `${count} (${score})`,
  );
  const gains = tradeoff.match(/[+−]0\.\d+ \[.*?\]/g);
  const correlations = feature.split("Temperature alone")[0].match(/\S+ \[.*?\]/g);
  expect([cells, gains, correlations].map(({ length }) => length)).toEqual([30, 12, 12]);
  const rows = range(6).map((row) => cells.slice(5 * row, 5 * row + 5).join(" | "));
  for (const finding of [...rows, ...gains, ...correlations]) expect(results).toContain(finding);
});

test("the sweeps are whole and current, and docs/results.md gives their findings", async () => {
  const folders = [...siteStudies([])].flatMap(([name, folder]) => (name.startsWith("sweep-") ? folder : []));
  for (const folder of folders) {
    const sweep = await openStudyFolder(folder);
    expect(sweep.manifest.temperatures).toEqual([0.2, 0.4, 0.6, 0.8, 1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.8]);
    expect(sweep.manifest.prompts).toMatchObject(prompts.slice(0, 24).map(({ id }) => ({ id, traces: 11 })));
    expect(await sweep.stored("overview-full")).toHaveLength(24 * 11);
  }
  const cliffs = (await run(["figure", "cliff", ...folders])).match(/(?<=T = )\d\.\d\d \[.*?\]/g);
  const [lead] = (await run(["figure", "pair", BUNDLED_STUDY])).match(/(?<=No feature beats.*, by ).*?\]/);
  expect(cliffs).toHaveLength(5);
  const halfLives = (await run(["figure", "survival", ...folders])).match(/\d+ \[[^\]]*\](?= at T = 1\.[25])/g);
  expect(halfLives).toHaveLength(9);
  for (const finding of [...cliffs, ...halfLives, lead]) expect(results).toContain(finding);
});
