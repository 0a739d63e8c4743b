import fc from "fast-check";
import { expect, test } from "vitest";
import { MOST_TRACES, runLength, streamName, tokenLimit } from "../src/app/live/state/run.ts";
import { currentRunWarning, FULL_SPEED, isAtEnd, isBusy } from "../src/app/live/state/state.ts";
import { lastSampler, samplingByPosition } from "../src/trace/sampler.ts";
import { fakeLive, fakeStep, LOAD_MS, TOKEN_MS } from "./support/fake-live.ts";

async function finished() {
  const page = fakeLive();
  page.live.generate();
  await page.wait();
  return page;
}

test("a run loads the model, writes every lane to its length, and is kept", async () => {
  const { live, state, texts, wait } = fakeLive();
  live.generate();
  await wait(0);
  expect(state().status).toBe("loading");
  await wait();
  expect(texts().map((text) => text.length)).toEqual([10, 10]);
  expect(state().run.traces.map(({ text }) => text)).toEqual(texts());
  expect(state().speed.tokensPerSecond).toBe((2 * 1000) / TOKEN_MS);
  expect(state().savedRuns).toHaveLength(1);
});

test("no press of Step is lost while the model loads", async () => {
  const { live, state, wait } = fakeLive();
  for (let i = 0; i < 4; i++) live.step(1);
  await wait();
  expect([runLength(state().run), state().status]).toEqual([4, "paused"]);
});

test("a pace spaces the tokens, and a token that arrives after Stop is dropped", async () => {
  const { live, state, wait } = fakeLive();
  live.configure({ pace: 2 });
  live.generate();
  await wait(LOAD_MS + 3 * 500 + TOKEN_MS / 2);
  live.stop();
  await wait();
  expect(runLength(state().run)).toBe(3);
});

test("a fault keeps the text, and trying again ends as if there had been none", async () => {
  const { live, state, texts, wait, model } = fakeLive();
  live.generate();
  await wait(LOAD_MS + 4 * TOKEN_MS);
  model.failure = new Error("out of memory");
  await wait();
  expect([runLength(state().run), state().fault.title]).toEqual([4, "There is too little memory for this model."]);
  state().fault.retry();
  await wait();
  expect(texts()).toEqual((await finished()).texts());
});

test.each([0, 3])(
  "trying again after a fault at a branch's token %i ends as if there had been none",
  async (tokens) => {
    const pages = [await finished(), await finished()];
    for (const { live, state } of pages) live.branch(state().run.traces[1].id, 2, { temperature: 1.5 });
    const [faulty, sound] = pages;
    await faulty.wait(tokens * TOKEN_MS);
    faulty.model.failure = new Error("out of memory");
    await faulty.wait();
    faulty.state().fault.retry();
    for (const { wait } of pages) await wait();
    expect(faulty.texts()).toEqual(sound.texts());
    expect(faulty.chosen.trace).toBe(faulty.state().run.traces[2].id);
  },
);

test("choosing another model stops the run, and following another lane does not", async () => {
  const { live, state, wait, chosen } = fakeLive();
  live.generate();
  await wait(LOAD_MS + TOKEN_MS);
  for (const [change, status] of [
    [{ trace: "other" }, "writing"],
    [{ choice: "other" }, "idle"],
  ]) {
    Object.assign(chosen, change);
    live.noteChoice();
    expect(state().status).toBe(status);
  }
});

test("a tab that is hidden in mid-run keeps every token at once", async () => {
  const { live, wait, storage } = fakeLive();
  live.generate();
  await wait(LOAD_MS + 3 * TOKEN_MS);
  live.keepNow();
  await wait(0);
  const other = fakeLive(storage);
  await other.live.listRuns();
  other.live.openSaved(other.state().savedRuns[0].key);
  await other.wait();
  expect(runLength(other.state().run)).toBe(3);
});

test("a recording that does not say how it ended stops at its last token, and asks for no model", async () => {
  const { prompt, traces, vocabulary } = (await finished()).state().run;
  const unended = traces.map((trace) => ({ ...trace, end: undefined, provenance: { model: "another" } }));
  const { live, state, wait, model } = fakeLive();
  await live.openRun(async () => ({ prompt, traces: unended, vocabulary }));
  expect(isAtEnd(state())).toBe(true);
  live.step(1);
  live.playOrPause();
  await wait();
  expect([runLength(state().run), model.loaded]).toEqual([10, false]);
});

test("each lane draws with its own sampler, and turning one leaves the others alone", async () => {
  const { live, state, wait, chosen } = fakeLive();
  chosen.lanes = [{ temperature: 2 }, { temperature: 2, top_k: 2, order: "after" }, { temperature: 0 }];
  live.configure({ maxNewTokens: 60 });
  live.generate(30);
  await wait();
  const deepest = (from, to) =>
    state().run.traces.map(({ steps }) => Math.max(...steps.slice(from, to).map(({ rank }) => rank)));
  expect(state().run.traces.map(lastSampler)).toEqual(chosen.lanes);
  expect(deepest(0, 30)).toEqual([8, 2, 1]);
  live.turn(state().run.traces[0].id, (sampler) => ({ ...sampler, top_k: 3 }));
  live.playOrPause();
  await wait();
  expect(deepest(30, 60)).toEqual([3, 2, 1]);
});

test("seed and length outlast a reload", () => {
  const { live, storage, session } = fakeLive();
  live.configure({ seed: 271740, maxNewTokens: 50 });
  expect(fakeLive(storage, session).state()).toMatchObject({ seed: 271740, maxNewTokens: 50 });
});

test("a deleted branch leaves its own branches to its parent, and its draws are not repeated", async () => {
  const { live, state, texts, wait } = await finished();
  const [, hot] = state().run.traces;
  live.branch(hot.id, 2, { temperature: 1.5 });
  await wait();
  const [first, firstText] = [state().run.traces[2], texts()[2]];
  live.branch(first.id, 5, { temperature: 1.5 });
  await wait();
  live.deleteBranch(hot.id);
  live.deleteBranch(first.id);
  expect(state().run.traces.map(({ parent }) => parent)).toEqual([undefined, undefined, { id: hot.id, position: 2 }]);
  live.branch(hot.id, 2, { temperature: 1.5 });
  await wait();
  expect(texts()).not.toContain(firstText);
});

test("the warning of a full run goes with that run", async () => {
  const { live, state, wait } = await finished();
  for (let i = 2; i <= MOST_TRACES; i++) {
    live.branch(state().run.traces[0].id, 1, { temperature: 1 });
    await wait();
  }
  expect(currentRunWarning(state())).toContain("up to 12 traces");
  live.generate();
  await wait();
  expect(currentRunWarning(state())).toBeUndefined();
});

const pickTrace = ({ state }, n) => state().run?.traces.at(n % state().run.traces.length);
const ACTIONS = {
  generate: ({ live }, n) => [live.configure({ draft: `Prompt ${n % 2}` }), live.generate()],
  forward: ({ live }) => live.step(1),
  back: ({ live }) => live.step(-1),
  playOrPause: ({ live }) => live.playOrPause(),
  replay: ({ live }) => live.replay(),
  stop: ({ live }) => live.stop(),
  close: ({ live }) => live.closeRun(),
  measure: ({ live }) => live.measureDevice(),
  pace: ({ live }, n) => live.configure({ pace: n % 2 ? 8 : FULL_SPEED }),
  cut: (page, n) => page.live.turn(pickTrace(page, n)?.id, (sampler) => ({ ...sampler, top_k: n % 4 })),
  heat: (page, n) => page.live.turn(pickTrace(page, n)?.id, (sampler) => ({ ...sampler, temperature: n % 3 })),
  branch(page, n) {
    const trace = pickTrace(page, n);
    if (trace) page.live.branch(trace.id, n % trace.steps.length, { temperature: 1 }, n % 2 ? 3 : undefined);
  },
  fail: ({ model }) => Object.assign(model, { failure: new Error("broken") }),
  retry: ({ state }) => state().fault?.retry?.(),
  deleteBranch: (page, n) => pickTrace(page, n) && page.live.deleteBranch(pickTrace(page, n).id),
  open({ live, state }, n) {
    const { savedRuns } = state();
    if (savedRuns.length) live.openSaved(savedRuns[n % savedRuns.length].key);
  },
};

test("after any actions Live comes to rest, every token is the model's for its own trace, and the run is kept", async () => {
  const action = fc.tuple(fc.constantFrom(...Object.keys(ACTIONS)), fc.nat(99), fc.constantFrom(0, 30, 120, 700));
  const property = fc.asyncProperty(fc.array(action, { maxLength: 25, size: "max" }), async (actions) => {
    const page = fakeLive();
    const { live, state, wait, texts } = page;
    for (const [name, n, ms] of [["generate", 0, 450], ...actions]) {
      ACTIONS[name](page, n);
      await wait(ms);
      const { run, shown = 1 } = state();
      if (run) expect(shown).toBeLessThanOrEqual(runLength(run));
    }
    await wait();
    expect(isBusy(state())).toBe(false);
    const { run } = state();
    if (!run) return;

    expect(new Set(run.traces.map(({ id }) => id)).size).toBe(Math.min(run.traces.length, MOST_TRACES));
    for (const trace of run.traces) {
      const ids = trace.steps.map(({ id }) => id);
      if (trace.parent) expect(run.traces.map(({ id }) => id)).toContain(trace.parent.id);
      expect(ids.length).toBeLessThanOrEqual(tokenLimit(trace));
      for (const [i, sampler] of samplingByPosition(trace).entries()) {
        const { id, head, picked } = trace.steps[i];
        const pick = picked || i < trace.parent?.position ? id : undefined;
        const drawn = fakeStep(run.prompt.text, {
          tokens: ids.slice(0, i),
          sampler,
          seed: 7,
          stream: streamName(trace),
          pick,
        });
        expect([id, head.join()]).toEqual([drawn.id, drawn.head.join()]);
      }
    }
    const [onScreen, kept] = [texts(), []];
    for (const saved of state().savedRuns) {
      live.openSaved(saved.key);
      await wait();
      kept.push(texts());
    }
    expect(kept).toContainEqual(onScreen);
  });
  await fc.assert(property);
});
