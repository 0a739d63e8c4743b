import { expect, test } from "vitest";
import { parseLanes } from "../src/app/lanes.ts";
import { linkRun, listLinkFaults, readLinkedSettings } from "../src/app/live/run-link.ts";
import { newRun } from "../src/app/live/state/run.ts";
import { parseView, viewHash } from "../src/app/url.ts";

test.each([{}, { system_prompt: "Be brief & odd." }, { raw_prompt: true }])(
  "a link gives back the prompt, seed, length, model and lanes of a run framed as %o",
  (framing) => {
    const text = "50% of a #fox?\n+ 🦊&seed=1";
    const lanes = [{ temperature: 0 }, { temperature: 1.5, top_k: 40, min_p: 0.1, order: "before" }];
    const run = newRun(text, lanes, { seed: 0, max_new_tokens: 77, device: "wasm", ...framing });
    for (const [i, trace] of run.traces.entries()) trace.steps.push({ sampler: lanes[i] });
    const hash = viewHash(linkRun(run, "org/model"));
    const view = parseView(hash);
    expect(readLinkedSettings(view)).toEqual({ draft: text, scoring: false, seed: 0, maxNewTokens: 77, framing });
    expect([view.model, view.device, parseLanes(view.lanes)]).toEqual(["org/model", "wasm", lanes]);
    expect(listLinkFaults(hash)).toEqual([]);
  },
);

test("a link with a prompt resets what it leaves out, and one without sets only what it names", () => {
  const read = (query) => readLinkedSettings(parseView(`#/live?${query}`));
  expect(read("text=Hi")).toStrictEqual({
    draft: "Hi",
    scoring: false,
    seed: undefined,
    maxNewTokens: 150,
    framing: {},
  });
  expect(read("seed=3")).toStrictEqual({ seed: 3 });
  expect(read("lanes=1")).toStrictEqual({});
});

test.each([
  ["seed=-1", "whole number from 0"],
  ["seed=1e99", "whole number from 0"],
  ["length=0", "from 1 to 1,000"],
  ["length=", "from 1 to 1,000"],
  ["raw=yes", "1 or 0"],
  ["device=cuda", "auto, webgpu or wasm"],
  ["lanes=9", "from 0.05 to 3"],
  ["lanes=1,1,1,1,1", "the most is 4"],
  ["lanes=1:typical_p=0.5", "not supported"],
  ["system=Hi&raw=1", "no chat template"],
])("a link with %s says what is wrong", (query, reason) => {
  const faults = listLinkFaults(`#/live?text=Why?&${query}`);
  expect(faults).toHaveLength(1);
  expect(faults[0]).toContain(query.split("&")[0]);
  expect(faults[0]).toContain(reason);
});
