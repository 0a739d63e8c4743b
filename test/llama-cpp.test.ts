// Needs a real llama-server and the test model as a GGUF, which `.ci/llama-cpp` makes.
import { spawn } from "node:child_process";
import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mean } from "d3";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../src/capture/servers/client.ts";
import { findServer } from "../src/capture/servers/find-server.ts";
import { drawTrace } from "../src/capture/servers/traces.ts";
import { Histogram } from "../src/math/histogram.ts";
import { GRID } from "../src/math/logits.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { tokenizerFiles } from "../src/models/node/tokenizer-files.ts";
import { loadEngine } from "../src/models/runtime/engine.ts";
import { Tokenizer } from "../src/models/runtime/tokenizer.ts";
import { studyCaveats } from "../src/study/manifest.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { run } from "./support/cli.ts";
import { imported } from "./support/imports.ts";
import { CHECKPOINT, scratch, TEST_CACHE } from "./support/paths.ts";
import { freePort } from "./support/ports.ts";

const [SERVER, GGUF] = ["llama-cpp/bin/llama-server", "llama-cpp/model.gguf"].map((path) => join(TEST_CACHE, path));

async function startServer(flags: string[]) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = { ...process.env, LLAMA_CACHE: scratch() };
  const server = spawn(SERVER, [...flags, "--host", "127.0.0.1", "--port", `${port}`], { stdio: "ignore", env });
  await vi.waitUntil(
    () =>
      fetch(`${url}/health`).then(
        ({ ok }) => ok,
        () => false,
      ),
    { timeout: 60_000, interval: 200 },
  );
  return { server, url };
}

test.skipIf(!existsSync(GGUF))(
  "a real llama.cpp in router mode loads and describes the model that is named",
  async () => {
    const models = scratch();
    for (const name of ["one", "two"]) symlinkSync(GGUF, join(models, `${name}.gguf`));
    const { server, url } = await startServer(["--models-dir", models, "-np", "2", "-c", "1024"]);
    onTestFinished(() => server.kill());
    const files = await tokenizerFiles(CHECKPOINT);
    const tokenizer = Tokenizer.fromJson(files.tokenizer, files.config);
    const find = (serverModel) =>
      findServer(connect({ url, retries: 0 }), { model: CHECKPOINT, serverModel }, tokenizer);
    await expect(find(undefined)).rejects.toThrow('it serves "one", "two"; name one with --server-model');

    const found = await find("two");
    expect(found).toMatchObject({ model: "two", contextLength: 512, concurrency: 2 });
    expect((await find("two")).facts).toEqual(found.facts);
    const context = tokenizer.encodeText("The emoji 🎉🎉🎉🎉🎉🎉");
    expect(await found.tokenize("The emoji 🎉🎉🎉🎉🎉🎉")).toEqual(context);
    const job = { id: "a", context, sampler: { temperature: 0 }, maxNewTokens: 3, seed: 0 };
    expect((await drawTrace(found, tokenizer, job)).steps.map(({ id }) => id)).toEqual(context.slice(-3));
  },
);

describe.skipIf(!existsSync(GGUF))("a real llama.cpp", () => {
  let server: ReturnType<typeof spawn>;
  let url: string;
  const post = async (path, body) => (await fetch(url + path, { method: "POST", body: JSON.stringify(body) })).json();
  beforeAll(async () => {
    ({ server, url } = await startServer(["-m", GGUF, "-np", "6", "-c", "3072"]));
  });
  afterAll(() => server.kill());

  async function capture(lines: string, ...flags: string[]) {
    const [prompts, out] = [join(scratch(), "prompts.txt"), join(scratch(), "study")];
    writeFileSync(prompts, lines);
    const files = ["--model", CHECKPOINT, "--prompts", prompts, "--out", out];
    await run(["capture", "--server", url, "--max-new-tokens", "60", ...files, ...flags]);
    return openStudyFolder(out);
  }

  test("gives every position, split characters and invalid text included, with the local model's logits", async () => {
    const prompts = "Repeat this exactly: 🎉🎉🎉 夜の蛾\nList creative uses for a brick.\n";
    const study = await capture(prompts, "--temperatures", "0.3,1.5,3");
    const { path, card } = await prepareModel(CHECKPOINT);
    const { model, tokenizer } = await loadEngine(path, card, "cpu");
    const gaps = [];
    const steps = [];
    for (const prompt of study.manifest.prompts) {
      for (const trace of await study.traces(prompt)) {
        const context = tokenizer.encodePrompt(prompt.text);
        const tokens = [...context, ...trace.steps.map(({ id }) => id)];
        const [all] = await model.feed([{ row: model.open(), tokens }], "all");
        trace.steps.forEach((step, i) => {
          const at = (context.length + i - 1) * card.vocabulary_size;
          const logits = all.subarray(at, at + card.vocabulary_size);
          const offsets = [...step.ids].slice(0, 10).map((id, j) => logits[id] + step.head[j] / GRID);
          const drawn = logits[step.id] + step.depth / GRID;
          gaps.push(Math.abs(drawn - mean(offsets)));
          steps.push({ ...step, trueRank: new Histogram().fill(logits).record(step.id, 1).rank });
          expect(step.head).toHaveLength(trace.k);
        });
      }
    }
    console.log(`llama.cpp's drawn logits lie ${mean(gaps).toFixed(3)} nats from the local ones, on average`);
    expect(mean(gaps)).toBeLessThan(0.25);
    expect(Math.max(...gaps)).toBeLessThan(2.5);
    expect(steps.filter(({ bytes }) => bytes.at(-1) >= 0xc0 || bytes.join() === "240,159").length).toBeGreaterThan(0);
    expect(steps.filter(({ trueRank }) => trueRank > 1000).length).toBeGreaterThan(50);
    expect(study.manifest.failed).toBeUndefined();
  });

  test("it passes the probe for each cut in either order, and its draws stay within our cuts", async () => {
    const flags = ["--sampler", "llama.cpp", "--sampler", "top_k=20,top_p=0.7,min_p=0.2", "--temperatures", "0,2"];
    const study = await capture("List creative uses for a brick.\n", ...flags);
    const [greedy, ...cut] = await study.traces(study.manifest.prompts[0]);
    expect(new Set(greedy.steps.map(({ rank }) => rank))).toEqual(new Set([1]));
    expect(cut.map(({ steps }) => steps[0].sampler.order)).toEqual(["after", "before"]);
    // A count is recorded only where a draw fell past the cut that its rounded logits give.
    expect(cut.flatMap(({ steps }) => steps.filter(({ kept }) => kept)).length).toBeLessThan(3);
    for (const { steps } of cut) expect(steps.some(({ rank }) => rank > 2)).toBe(true);
  });

  test("its saved replies import, with its default truncation and the positions that it skips", async () => {
    const request = { prompt: "The emoji 🎉🎉🎉🎉🎉🎉", n_predict: 6, n_probs: 5, temperature: 0.1, seed: 1 };
    const native = await imported({ "native.json": await post("/completion", request) });
    const [trace] = await native.traces(native.manifest.prompts[0]);
    expect(trace).toMatchObject({ temperature: 0.1, text: "🎉🎉", k: 5, missing: { positions: 4 } });
    expect(trace.steps[0].sampler).toEqual({ temperature: 0.1, top_k: 40, top_p: 0.95, min_p: 0.05, order: "before" });

    const heads = async (more) => {
      const asked = {
        messages: [{ role: "user", content: "Hi" }],
        max_tokens: 1,
        logprobs: true,
        top_logprobs: 3,
        temperature: 1.5,
        ...more,
      };
      const study = await imported({
        "chat.json": { request: asked, response: await post("/v1/chat/completions", asked) },
      });
      return { study, head: (await study.traces(study.manifest.prompts[0]))[0].steps[0].head };
    };
    const [raw, tempered] = [await heads({}), await heads({ post_sampling_probs: true, samplers: ["temperature"] })];
    expect(raw.study.manifest.prompts[0].text).toBe("Hi");
    expect(Math.abs(tempered.head[2] - raw.head[2]) / GRID).toBeLessThan(0.3);
    expect(studyCaveats(tempered.study.manifest).join()).toContain("multiplied by T");
  });
});
