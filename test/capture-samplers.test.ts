import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { newRun, streamName } from "../src/app/live/state/run.ts";
import { capture } from "../src/capture/capture.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { loadEngine } from "../src/models/runtime/engine.ts";
import { LiveModel } from "../src/models/runtime/live-model.ts";
import { tracesFile } from "../src/study/manifest.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { StudyWriter } from "../src/study/writer.ts";
import { listSamples } from "../src/trace/condition.ts";
import { contentsOf } from "./support/cli.ts";
import { scratch } from "./support/paths.ts";
import { writeTinyLlama } from "./support/tiny-llama.ts";

vi.stubEnv("THERMOSCOPE_CACHE", scratch());
const model = writeTinyLlama(scratch());
const prompts = join(scratch(), "prompts.txt");
writeFileSync(prompts, "A fox\nA key\nA fox\n");

async function captured(options, out = join(scratch(), "study")) {
  const defaults = { temperatures: [0, 1.5], maxNewTokens: 10, seed: 0, samples: 1, device: "cpu" };
  await capture({ model, prompts, out, ...defaults, ...options });
  const study = await openStudyFolder(out);
  const byPrompt = await Promise.all(study.manifest.prompts.map((prompt) => study.traces(prompt)));
  return { out, study, byPrompt };
}
const tokensOf = ({ steps }) => `${steps.map(({ id }) => id)}`;
const sampler = ["none", "top_k=3", "top_n_sigma=1"];

test("every sampler runs at every temperature but 0, and no two samples share their draws", async () => {
  const { byPrompt } = await captured({ sampler, samples: 2 });
  const [traces] = byPrompt;
  expect(listSamples(traces).map(({ trace, sample }) => [trace.id.replace("prompt-001@", ""), sample])).toEqual(
    ["0", "1.5", "1.5,top_k=3", "1.5,top_n_sigma=1"].flatMap((id) => [
      [id, 0],
      [`${id}-2`, 1],
    ]),
  );
  expect(traces[0].steps.every(({ rank }) => rank === 1)).toBe(true);
  for (const { steps, provenance } of traces.slice(4)) {
    expect(steps.every(({ rank, kept }) => rank <= kept)).toBe(true);
    expect(provenance.sampling).toBeUndefined();
  }
  const hot = byPrompt.flat().filter(({ temperature }) => temperature > 0);
  expect(new Set(hot.map(tokensOf)).size).toBe(18);
});

test("Live's lanes write the same texts, in whatever order they stand", async () => {
  const [traces] = (await captured({ sampler: [...sampler, "llama.cpp"], samples: 2, limit: 2 })).byPrompt.slice(1);
  const wanted = listSamples(traces).sort((a, b) => a.sample - b.sample || b.trace.id.localeCompare(a.trace.id));
  const samplers = wanted.map(({ condition }) => condition.sampler);
  const lanes = newRun("A key", samplers, {}).traces.map((trace, i) => ({
    tokens: [],
    sampler: samplers[i],
    seed: 0,
    stream: streamName(trace),
  }));
  const { path, card } = await prepareModel(model);
  const live = new LiveModel(await loadEngine(path, card, "cpu"));
  while (lanes[0].tokens.length < 10) {
    for (const [i, { step }] of (await live.next("A key", 10, lanes)).written.entries()) lanes[i].tokens.push(step.id);
  }
  expect(wanted.map(({ trace }, i) => `${lanes[i].tokens.slice(0, trace.steps.length)}`)).toEqual(
    wanted.map(({ trace }) => tokensOf(trace)),
  );
});

test("adding samplers and samples comes to the study that asking at once does, and keeps the plain traces", async () => {
  const plain = await captured({});
  expect(plain.byPrompt[0][1].provenance.sampling).toEqual({ top_k: 0, top_p: 1, min_p: 0, repetition_penalty: 1 });
  await captured({ sampler: ["top_n_sigma=1"], samples: 2 }, plain.out);
  const grown = await captured({ sampler, samples: 3, batchSize: 5 }, plain.out);
  expect(grown.byPrompt.flat()).toEqual(expect.arrayContaining(plain.byPrompt.flat()));
  const whole = contentsOf((await captured({ sampler, samples: 3 })).out);
  expect(contentsOf(grown.out)).toEqual(whole);

  writeFileSync(join(grown.out, tracesFile(grown.study.manifest.prompts[0].hash)), "PAR1");
  await expect(captured({}, grown.out)).rejects.toThrow("ask for all its 12 traces");
  await captured({ sampler, samples: 3 }, grown.out);
  expect(contentsOf(grown.out)).toEqual(whole);
});

test("the bytes written grow in step with a prompt's traces, though each ends by itself", async () => {
  const { add } = StudyWriter.prototype;
  const out = join(scratch(), "study");
  let written = 0;
  const spy = vi.spyOn(StudyWriter.prototype, "add").mockImplementation(async function (prompt, ...rest) {
    await add.call(this, prompt, ...rest);
    written += statSync(join(out, tracesFile(this.entries.get(prompt.id).hash))).size;
  });
  const { study } = await captured({ limit: 1, temperatures: [1], samples: 90, batchSize: 1 }, out);
  spy.mockRestore();
  expect(written / statSync(join(out, tracesFile(study.manifest.prompts[0].hash))).size).toBeLessThan(7);
});
