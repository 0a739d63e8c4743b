// The fixtures were written by an earlier release. Never remake them: later releases must open them as they are.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { rankingsCsv, readRankings } from "../src/study/rankings.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { loadSummaries } from "../src/study/summaries.ts";
import { run } from "./support/cli.ts";
import { exported, imported } from "./support/imports.ts";
import { FIXTURE_STUDY, ROOT } from "./support/paths.ts";

const fixture = (name: string) => readFileSync(join(ROOT, "test/fixtures", name));
const EXPORT = gunzipSync(fixture("study-v1-export.jsonl.gz")).toString();
/** Cuts trace JSONL before each trace and step, so that a failure shows the step that differs. */
const pieces = (jsonl: string) => jsonl.split(/(?=\{"id":)/);

test("a version 1 study opens whole", async () => {
  expect(pieces(await run(["export", FIXTURE_STUDY]))).toEqual(pieces(EXPORT));
});

test("an export imports whole", async () => {
  expect(pieces(await exported(await imported({ "study.jsonl": EXPORT })))).toEqual(pieces(EXPORT));
});

test("a Live run imports whole, with its cuts and its branch", async () => {
  // Live's own code drew it from made-up logits.
  const saved = fixture("live-run-v1.jsonl").toString();
  const study = await imported({ "run.jsonl": saved });
  const [cool, branch, hot] = await study.traces(study.manifest.prompts[0]);
  expect(cool.steps[0].sampler).toEqual({ temperature: 0.8, top_k: 40, top_p: 0.9, order: "before" });
  expect(hot.steps[2].sampler).toEqual({ temperature: 1.5, min_p: 0.1, order: "after" });
  expect([branch.parent, branch.steps[1].picked]).toEqual([{ id: cool.id, position: 1 }, true]);
  expect(pieces(await exported(study))).toEqual(pieces(saved));
});

test("a rankings CSV reads whole, with the user's own column", async () => {
  const csv = fixture("rankings-v1.csv").toString();
  const rankings = readRankings(csv, await loadSummaries(await openStudyFolder(FIXTURE_STUDY)));
  expect(rankings[0]).toMatchObject({ rater: "=ada", rank: 2, others: { comment: "dull, but whole" } });
  expect(rankingsCsv(rankings)).toBe(csv);
});
