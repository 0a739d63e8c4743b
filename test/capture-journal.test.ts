import { appendFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { range, sum } from "d3-array";
import { expect, test, vi } from "vitest";
import { replayJournal } from "../src/capture/journal.ts";
import { keptTraces } from "../src/capture/resume.ts";
import { TraceSaver } from "../src/capture/saver.ts";
import { tracesFile } from "../src/study/manifest.ts";
import { folderStore, openStudyFolder } from "../src/study/stores/node/folder.ts";
import { StudyWriter } from "../src/study/writer.ts";
import { FIXTURE_STUDY, scratch } from "./support/paths.ts";

const fixture = await openStudyFolder(FIXTURE_STUDY);
const [first] = await fixture.traces(fixture.manifest.prompts[0]);
const ending = (prompt, sample = 0, more = {}) => ({
  prompt,
  trace: {
    ...first,
    id: `${prompt.id}-${sample}`,
    promptId: prompt.id,
    sample,
    steps: first.steps.slice(0, 1),
    ...more,
  },
});

/** Saves a very short trace of each of `count` long prompts, and stops there as if killed. */
async function saveAndDie(count: number) {
  const folder = scratch();
  const store = folderStore(folder);
  const write = vi.spyOn(store, "write");
  const prompts = range(count).map((i) => ({ id: `p${i}`, text: "word ".repeat(200) }));
  const writer = new StudyWriter(store, { temperatures: [first.temperature], vocabulary: fixture.manifest.vocabulary });
  const jobs = prompts.map((prompt) => ({ prompt }));
  const saver = new TraceSaver(folder, writer, await writer.commit(), jobs);
  for (const prompt of prompts) await saver.take({ ended: [ending(prompt)] });
  const written = sum(write.mock.calls, ([, bytes]) => bytes.length);
  const resume = async () => keptTraces(await replayJournal(folder, await openStudyFolder(folder)), []);
  return { folder, saver, prompts, written, resume };
}

test("ten times the prompts take ten times the bytes, and a kill loses none of them", async () => {
  const [few, many] = [await saveAndDie(20), await saveAndDie(200)];
  expect(many.written / few.written).toBeLessThan(11);
  const said = vi.spyOn(console, "error").mockImplementation(() => {});
  const committed = await openStudyFolder(many.folder);
  expect(said).toHaveBeenCalledWith(expect.stringContaining("its latest traces are left out"));
  expect(committed.manifest.prompts.length).toBeLessThan(200);
  for (const prompt of committed.manifest.prompts) expect(await committed.traces(prompt)).toHaveLength(1);
  expect([...(await many.resume()).ids]).toEqual(range(200).map((i) => `p${i}-0`));
});

test("the journal keeps new provenances and failures, and outlasts a cut line and a deleted file", async () => {
  const { folder, saver, prompts, resume } = await saveAndDie(20);
  await saver.flush();
  expect(existsSync(join(folder, ".journal"))).toBe(false);
  const failed = ["p0-1", "p1-1"].map((trace) => ({ trace, cause: "HTTP 500" }));
  await saver.take({ ended: [], failed });
  await saver.take({ ended: [ending(prompts[0], 1, { provenance: { model: "other" } })] });
  appendFileSync(join(folder, ".journal"), '{"provenance":[{"mod');
  const { manifest, ids } = await resume();
  expect([ids.size, manifest.failed, manifest.provenance.at(-1)]).toEqual([21, [failed[1]], { model: "other" }]);

  rmSync(join(folder, tracesFile(manifest.prompts[0].hash)));
  expect((await resume()).ids.size).toBe(20);
});
