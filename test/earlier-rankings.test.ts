import { expect, test } from "vitest";
import { studyRankings } from "../src/study/rankings.ts";
import { Study } from "../src/study/reader.ts";
import { loadSummaries } from "../src/study/summaries.ts";
import { utf8 } from "../src/util/strings.ts";
import { imported } from "./support/imports.ts";
import { sampledLine as line, toJsonl } from "./support/sampled-lines.ts";

const TWO = [line("p", 0.3), line("p", 0.8, { id: "z" })];
const THREE = [...TWO, line("p", 0.8, { id: "a", appends: 1 })];

/** Reads the ranks of T = 0.3 and 0.8 from a study's own file. */
async function readStored(lines, [cool, warm]: number[], isEarlier: boolean) {
  const { source, manifest } = await imported({ "in.jsonl": toJsonl(lines) });
  await source.write(
    "rankings.csv",
    utf8(`prompt_id,panel,rater,temperature,rank\np,h,r,0.3,${cool}\np,h,r,0.8,${warm}`),
  );
  const study = new Study(source, isEarlier ? { ...manifest, analysis_order: undefined } : manifest);
  return (await studyRankings(study, await loadSummaries(study))).map(({ trace_id, rank }) => `${trace_id} ${rank}`);
}

test("only in an earlier study does a temperature mean its first trace", async () => {
  expect(await readStored(THREE, [2, 1], true)).toEqual(["p@0.3 2", "z 1"]);
  await expect(readStored(THREE, [2, 1], false)).rejects.toThrow(/has 2 traces at temperature 0.8/);
});

test("only in an earlier study may ranks count from 0, and scores are refused there too", async () => {
  expect(await readStored(TWO, [1, 0], true)).toEqual(["p@0.3 2", "z 1"]);
  await expect(readStored(TWO, [1, 0], false)).rejects.toThrow(/the rank 0 is out of range/);
  await expect(readStored(TWO, [0, 5], true)).rejects.toThrow(/the rank 5 is out of range/);
  await expect(readStored(TWO, [0, 0.5], true)).rejects.toThrow(/the rank 0 is out of range/);
});
