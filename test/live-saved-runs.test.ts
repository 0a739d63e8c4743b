import { expect, test } from "vitest";
import { runLength } from "../src/app/live/state/run.ts";
import { currentRunWarning } from "../src/app/live/state/state.ts";
import { lastSampler } from "../src/trace/sampler.ts";
import { parseLines } from "./support/cli.ts";
import { fakeLive } from "./support/fake-live.ts";

/** A tab with a run that has stopped at its third token. */
async function stopped(truncation = {}) {
  const tab = fakeLive();
  tab.chosen.lanes = tab.chosen.lanes.map((lane) => ({ ...lane, ...truncation }));
  tab.live.generate(3);
  await tab.wait();
  return tab;
}

async function openInNewTab({ storage }, key = [...storage.runs.keys()][0]) {
  const tab = fakeLive(storage);
  tab.live.openSaved(key);
  await tab.wait();
  return tab;
}

const traceIds = async (file) => parseLines(await file.text()).map(({ id }) => id);

test("two tabs that change one run keep both versions, under ids that differ", async () => {
  const one = await stopped();
  const two = await openInNewTab(one);
  one.live.branch(one.state().run.traces[0].id, 1, { temperature: 1 });
  await one.wait();
  for (let i = 0; i < 2; i++) {
    two.live.step(1);
    await two.wait();
  }
  expect(currentRunWarning(two.state())).toContain("both versions");
  const keys = [...one.storage.runs.keys()];
  const kept = await Promise.all(keys.map(async (key) => (await openInNewTab(one, key)).texts()));
  expect(kept).toEqual([one.texts(), two.texts()]);
  const [original, copy] = await Promise.all(keys.map(async (key) => traceIds(await one.live.exportSaved(key))));
  expect(new Set([...original, ...copy]).size).toBe(5);
  expect(await traceIds(await two.live.exportRun(two.state().run))).toEqual(copy);
});

test("a deleted run does not return, whichever tab goes on with it", async () => {
  const one = await stopped();
  const two = await openInNewTab(one);
  await one.live.deleteRun(one.state().savedRuns[0].key);
  for (const { live, state, wait } of [one, two]) {
    live.step(1);
    await wait();
    expect([runLength(state().run), state().savedRuns]).toEqual([4, []]);
    expect(currentRunWarning(state())).toContain("no longer kept");
  }
});

test("opening the run that is being written loses none of it", async () => {
  const { live, state, wait } = await stopped();
  live.step(1);
  await wait(100);
  live.openSaved(state().savedRuns[0].key);
  await wait();
  expect([runLength(state().run), state().savedRuns.length]).toEqual([4, 1]);
});

test("an opened run goes on with its own cut, and the next run with the visitor's", async () => {
  const { live, state, wait } = await openInNewTab(await stopped({ top_k: 2 }));
  live.step(1);
  await wait();
  expect(lastSampler(state().run.traces[0]).top_k).toBe(2);
  live.generate();
  await wait();
  expect(lastSampler(state().run.traces[0])).toEqual({ temperature: 0.3 });
});

test("a deleted branch's draws are not repeated once its run has been opened again", async () => {
  const branch = async ({ live, state, wait, texts }) => {
    live.branch(state().run.traces[1].id, 1, { temperature: 2 });
    await wait();
    return texts()[2];
  };
  const tab = await stopped();
  const deleted = await branch(tab);
  tab.live.deleteBranch(tab.state().run.traces[2].id);
  await tab.wait();
  const again = await branch(await openInNewTab(tab));
  expect(again).toHaveLength(deleted.length);
  expect(again).not.toBe(deleted);
});

test("two runs of one seed have the same text, and files and ids of their own", async () => {
  const tabs = [await stopped(), await stopped()];
  expect(tabs[0].texts()).toEqual(tabs[1].texts());
  const files = await Promise.all(tabs.map(({ live, state }) => live.exportRun(state().run)));
  expect(files[0].name).not.toBe(files[1].name);
  expect(new Set((await Promise.all(files.map(traceIds))).flat()).size).toBe(4);
});

test("the list gives a run's seed, cut, length and opening words", async () => {
  const { state, texts } = await stopped({ top_k: 2 });
  expect(state().savedRuns).toMatchObject([
    { provenance: { seed: 7 }, cuts: ["top-k 2"], tokens: 3, opening: texts()[1] },
  ]);
});
