// Live's controller with no browser: a model of eight letters, storage in a map, and a clock that moves when told to.
import { createController } from "../../src/app/live/state/controller.ts";
import { randomStream } from "../../src/math/random.ts";
import { stepFrom } from "../../src/models/runtime/draw.ts";

const LETTERS = [..."abcdefgh"];
export const TOKEN_MS = 50;
export const LOAD_MS = 300;

function fakeClock() {
  let time = 0;
  const timers = [];
  const settle = () => new Promise((resolve) => setImmediate(resolve));
  return {
    now: () => time,
    sleep: (ms) => new Promise<void>((wake) => timers.push({ at: time + ms, wake })),
    async advance(ms = 60_000) {
      const end = time + ms;
      for (await settle(); timers.some(({ at }) => at <= end); await settle()) {
        const { at, wake } = timers.sort((a, b) => a.at - b.at).shift();
        time = at;
        wake();
      }
      time = end;
    },
  };
}

/** Its logits depend on the prompt and on every token so far, so a run that was mixed with another shows it. */
export function fakeStep(prompt, { tokens, sampler, seed, stream, pick = undefined }) {
  const random = randomStream(0, JSON.stringify([prompt, tokens]));
  const logits = Float32Array.from(LETTERS, () => 3 * random());
  const spell = (id) => new TextEncoder().encode(LETTERS[id]);
  return stepFrom(logits, sampler, pick ?? randomStream(seed, `${stream}/${tokens.length}`), spell);
}

function fakeStorage() {
  const runs = new Map();
  return {
    runs,
    list: async () => [...runs.values()].map(({ saved }) => saved),
    read: async (key) => runs.get(key),
    async replace(saved, text, expected) {
      const found = runs.get(saved.key)?.saved.savedAt;
      if (found === expected) runs.set(saved.key, { saved, file: new Blob([text]) });
      return found;
    },
    delete: async (key) => void runs.delete(key),
  };
}

export function fakeLive(storage = fakeStorage(), session = new Map()) {
  const clock = fakeClock();
  const chosen = {
    choice: "letters",
    device: "wasm",
    lanes: [{ temperature: 0.3 }, { temperature: 1.5 }],
    trace: undefined,
  };
  const model = { loaded: false, failure: undefined };
  async function next(prompt, _room, requests, framing) {
    const context = (framing?.system_prompt ?? "") + prompt;
    await clock.sleep(TOKEN_MS);
    const { failure } = model;
    model.failure = undefined;
    if (failure) throw failure;
    const written = requests.map((request) => ({ step: fakeStep(context, request), isEnd: false }));
    return { written, names: [...LETTERS.entries()], context };
  }
  const live = createController({
    async openModel({ choice, onProgress }) {
      if (!model.loaded) {
        onProgress();
        await clock.sleep(LOAD_MS);
        model.loaded = true;
      }
      return { provenance: { model: choice, device: "wasm" }, device: "wasm", threads: 1, next };
    },
    storage,
    settingsStorage: () => ({
      getItem: (key) => session.get(key) ?? null,
      setItem: (key, value) => session.set(key, value),
    }),
    clock,
    redrawMs: 120,
    chosen: () => ({ ...chosen }),
    followLane: (trace) => Object.assign(chosen, { trace }),
  });
  if (session.size === 0) live.configure({ draft: "Hello", seed: 7, maxNewTokens: 10 });
  const state = live.store.getState;
  const texts = () => state().run.traces.map((trace) => trace.steps.map(({ id }) => LETTERS[id]).join(""));
  return { live, state, texts, wait: clock.advance, chosen, model, storage, session };
}
