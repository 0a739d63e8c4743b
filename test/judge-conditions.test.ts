import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { analyzeStudy } from "../src/analysis/analyze-study.ts";
import { criteria } from "../src/cli/arguments.ts";
import { judgeStudy } from "../src/judge/node/judge-study.ts";
import { chooseShownConditions } from "../src/judge/shown-conditions.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { makeCondition } from "../src/trace/condition.ts";
import { imported, memoryStore } from "./support/imports.ts";
import { FIXTURE_STUDY, scratch } from "./support/paths.ts";
import { sampledLine, toJsonl } from "./support/sampled-lines.ts";
import { samplerTraces } from "./support/sampler-study.ts";

const log = vi.spyOn(console, "log").mockImplementation(() => {});
vi.spyOn(console, "error").mockImplementation(() => {});

const RATER = { rater: "r", panel: "llm", seed: 0 };
const analyze = async (study, conditions?: string[]) =>
  (await analyzeStudy(study, { scope: "head", conditions })).analysis;

/** Writes packets, answers each, and reads the ballots back twice. Gives the packets, file by file. */
async function judgeThroughFiles(study, options, answer, store = study.source) {
  const [folder, ballots] = [join(scratch(), "packets"), join(scratch(), "ballots.jsonl")];
  await judgeStudy(study, store, { ...RATER, ...options, writePackets: folder });
  const files = readdirSync(folder)
    .slice(1)
    .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
  writeFileSync(
    ballots,
    files
      .flat()
      .map((item) => JSON.stringify({ packet: item.packet, ...answer(item) }))
      .join("\n"),
  );
  for (const _ of [1, 2]) await judgeStudy(study, store, { ...RATER, ...options, readBallots: [ballots] });
  return files;
}

/** Ranks the texts by their samplers, best first. */
const prefer =
  (...order: string[]) =>
  ({ responses }) => ({
    ranks: Object.fromEntries(
      Object.entries(responses).map(([label, text]) => [label, 1 + order.indexOf(text.split(" ")[0])]),
    ),
  });

test("every sample of the chosen conditions is ranked, and a rater's ballots on other conditions stay apart", async () => {
  const study = await imported({ "t.json": samplerTraces() });
  const [first, second] = [
    ["1", "1,min_p=0.1"],
    ["1", "1,top_k=2"],
  ];
  const [packets] = await judgeThroughFiles(study, { conditions: first }, prefer("min-p", "none"));
  expect(log).toHaveBeenLastCalledWith("Added 0 rows to rankings.csv.");
  expect(new Set(packets.flatMap(({ responses }) => Object.values(responses))).size).toBe(8);
  await judgeThroughFiles(study, { conditions: second }, prefer("none", "top-k"));

  const ranks = async (conditions) => (await analyze(study, conditions)).rows({ panel: "llm" })[0];
  expect([await ranks(first), await ranks(second)]).toEqual([
    [2, 1],
    [1, 2],
  ]);
  expect(await ranks(["1,min_p=0.1", "1,top_k=2"])).toEqual([Number.NaN, Number.NaN]);
  await judgeStudy(study, study.source, { ...RATER, conditions: first, writePackets: "unused" });
  expect(log).toHaveBeenLastCalledWith("r has nothing left to rank.");
});

test("a rater's ballots on a prompt's samples are averaged", async () => {
  const study = await imported({ "t.json": samplerTraces() });
  const answer = (item) =>
    (item.responses.A.includes(" 0 ") ? prefer("none", "min-p", "top-k") : prefer("min-p", "none", "top-k"))(item);
  await judgeThroughFiles(study, {}, answer);
  expect((await analyze(study)).rows({ panel: "llm" })).toEqual([
    [1.5, 1.5, 3],
    [1.5, 1.5, 3],
  ]);
});

test("packets to score are shuffled across the study, tell no sampler, and come back as ratings", async () => {
  const study = await imported({ "t.json": samplerTraces() });
  const answer = ({ response }) => ({
    scores: { coherence: 1 + ["none", "min-p", "top-k"].indexOf(response.split(" ")[0]) },
  });
  const files = await judgeThroughFiles(study, { criterion: criteria("coherence"), perFile: 5 }, answer);
  expect(log).toHaveBeenLastCalledWith("Added 0 rows to ratings.csv.");
  expect(files.map(({ length }) => length)).toEqual([5, 5, 2]);
  expect(Object.keys(files[0][0])).toEqual(["packet", "prompt", "response", "criteria"]);
  expect(new Set(files[0].map(({ prompt }) => prompt)).size).toBe(2);

  const report = async (conditions?) =>
    (await analyze(study, conditions)).ratings.report(["chosen_p__mean"]).llm.coherence;
  expect(await report()).toEqual({ chosen_p__mean: { n: 12, rho: 1 } });
  expect(await report(["1", "1,top_k=2"])).toEqual({ chosen_p__mean: { n: 8, rho: 1 } });
});

test("a criterion with no rubric must be given a meaning", () => {
  expect(() => criteria("wit")).toThrow(/Say what another means/);
  expect(criteria("wit = 1 = dull")).toEqual([{ name: "wit", meaning: "1 = dull" }]);
});

test("two models' studies are merged with their ballots apart, and their ratings on the right traces", async () => {
  const files = {};
  for (const [model, order] of Object.entries({ a: ["none", "min-p", "top-k"], b: ["top-k", "min-p", "none"] })) {
    const study = await imported({ "t.json": samplerTraces(model).filter(({ sample }) => sample === 0) });
    await judgeThroughFiles(study, {}, prefer(...order));
    await judgeThroughFiles(study, { criterion: criteria("coherence") }, () => ({
      scores: { coherence: model === "a" ? 2 : 9 },
    }));
    for await (const [path, bytes] of study.files()) files[`${model}/${path}`] = bytes;
  }
  const merged = await imported(files);
  const ranks = async (...conditions) => (await analyze(merged, conditions)).rows({ panel: "llm" })[0];
  expect([await ranks("a@1", "a@1,top_k=2"), await ranks("b@1", "b@1,top_k=2")]).toEqual([
    [1, 2],
    [2, 1],
  ]);
  expect(await ranks("a@1", "b@1")).toEqual([Number.NaN, Number.NaN]);
  const [{ traces }] = (await analyze(merged)).ratings.scores;
  expect(new Set(traces.map(({ trace, score }) => `${trace.condition.model} ${score}`))).toEqual(
    new Set(["a 2", "b 9"]),
  );
});

test("a ballot on a packet that version 0.1.0 wrote is still read", async () => {
  const [file, store] = [join(scratch(), "ballots.jsonl"), memoryStore()];
  writeFileSync(file, '{"packet": "2f5f1d0e", "ranks": {"A": 1, "B": 2, "C": 3}}');
  await judgeStudy(await openStudyFolder(FIXTURE_STUDY), store, { ...RATER, readBallots: [file] });
  expect(new TextDecoder().decode(await store.read("rankings.csv"))).toBe(
    "prompt_id,panel,rater,temperature,rank,response\nstory-001,llm,r,0.3,1,6f76d3e85bea\nstory-001,llm,r,0.8,3,757fca9d7215\nstory-001,llm,r,1.5,2,543543dc6822\n",
  );
});

test("a person is shown at most four conditions: the paper's, or else an even spread", () => {
  const shown = (temperatures: number[]) =>
    chooseShownConditions(temperatures.map((temperature) => makeCondition({}, { temperature }))).map(({ id }) => id);
  expect(shown([0.3, 0.8, 1, 2])).toEqual(["0.3", "0.8", "1", "2"]);
  expect(shown([0.3, 0.5, 0.8, 1, 1.5, 2])).toEqual(["0.3", "0.8", "1.5"]);
  expect(shown([1, 2, 3, 4, 5, 6, 7])).toEqual(["1", "3", "5", "7"]);
});

test("a stray trace costs no prompt its ballot, and is named as left out", async () => {
  const lines = ["a", "b", "c"].flatMap((id) => [0.3, 0.8].map((t) => sampledLine(id, t)));
  const study = await imported({ "t.jsonl": toJsonl([...lines, sampledLine("a", 1.1)]) });
  const [packets] = await judgeThroughFiles(study, {}, () => ({ ranks: { A: 1, B: 2 } }));
  expect(packets).toHaveLength(3);
  expect(console.error).toHaveBeenCalledWith(expect.stringMatching(/under half of the prompts have them: 1.1/));
});
