import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { modelsFolder, preparedModels } from "../src/models/node/cache.ts";
import { findHubToken } from "../src/models/node/hub-token.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { sha256Hex } from "../src/util/node/platform.ts";
import { run, startCli } from "./support/cli.ts";
import { damage } from "./support/damage.ts";
import { mockHub } from "./support/mock-hub.ts";
import { scratch } from "./support/paths.ts";
import { writeTinyLlama } from "./support/tiny-llama.ts";

beforeEach(() => {
  vi.unstubAllEnvs();
  vi.stubEnv("THERMOSCOPE_CACHE", scratch());
});

describe("the Hub", () => {
  async function hubWith(options = {}) {
    const folder = writeTinyLlama(scratch(), options);
    const hub = await mockHub(folder);
    onTestFinished(hub.close);
    vi.stubEnv("HF_ENDPOINT", hub.url);
    for (const name of ["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "HF_TOKEN_PATH", "HF_HOME"]) vi.stubEnv(name, "");
    vi.stubEnv("XDG_CACHE_HOME", scratch());
    // This shortens the waits between retries too.
    vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "1");
    return Object.assign(hub, { folder });
  }

  test("a gated, sharded model needs HF_TOKEN once, and never stores it", async () => {
    const hub = await hubWith({ shards: 2 });
    hub.token = "hf_example";
    await expect(prepareModel("owner/gated")).rejects.toThrow(/owner\/gated: .*set HF_TOKEN/);
    const path = (await run(["model", "owner/gated"], { HF_TOKEN: hub.token })).trim();
    const { card } = await prepareModel("owner/gated");
    const shards = [1, 2].map((n) => readFileSync(join(hub.folder, `model-${n}-of-2.safetensors`)));
    expect(card).toMatchObject({
      model: "owner/gated",
      weights_sha256: createHash("sha256").update(Buffer.concat(shards)).digest("hex"),
    });
    expect(readFileSync(join(path, "thermoscope.json"), "utf8")).not.toContain(hub.token);
  });

  test("another architecture is refused before its weights are fetched", async () => {
    const hub = await hubWith({ config: { model_type: "gemma", architectures: ["GemmaForCausalLM"] } });
    await expect(prepareModel("owner/gemma")).rejects.toThrow(/GemmaForCausalLM/);
    expect(hub.requested).toEqual(["config.json"]);
    expect(readdirSync(modelsFolder())).toEqual([]);
  });

  test("a download that is cut short or killed leaves no model, and the next try works", async () => {
    const hub = await hubWith();
    hub.cutShort = true;
    await expect(prepareModel("owner/tiny")).rejects.toThrow(/the download of model.safetensors was cut short/);
    Object.assign(hub, { cutShort: false, stall: true });
    hub.faultAt = 3000;
    const { child, output, done } = startCli(["model", "owner/tiny"], { HF_HUB_DOWNLOAD_TIMEOUT: "" });
    await vi.waitUntil(() => output.stderr.includes("Downloading"), { timeout: 60_000 });
    child.kill("SIGKILL");
    await done;
    expect(preparedModels()).toEqual([]);
    hub.stall = false;
    // The dead process's lock would lapse in ten seconds.
    for (const name of readdirSync(modelsFolder())) utimesSync(join(modelsFolder(), name), 0, 0);
    const { card } = await prepareModel("owner/tiny");
    expect(readdirSync(modelsFolder())).toEqual([card.folder]);
    expect(hub.fetched.at(-1)).toEqual(["model.safetensors", 3000]);
    expect(card.weights_sha256).toBe(hashWeights(hub));
  });

  function hashWeights({ folder }) {
    const shards = readdirSync(folder).filter((name) => name.endsWith(".safetensors"));
    return sha256Hex(Buffer.concat(shards.map((name) => readFileSync(join(folder, name)))));
  }
  const expectPrepared = async (hub) =>
    expect((await prepareModel("owner/tiny")).card.weights_sha256).toBe(hashWeights(hub));
  const firstBytes = (hub) => hub.fetched.map(([, start]) => start);

  test("a download goes on by itself after silence, busy answers and any number of cuts", async () => {
    const hub = await hubWith();
    hub.script = ["hang", 503, "cut", 429, "cut", "cut", "cut", "cut"];
    await expectPrepared(hub);
    expect(firstBytes(hub)).toEqual([0, 0, 0, 1000, 1000, 2000, 3000, 4000, 5000]);
  });

  test("a host that falls silent in the middle of a file is given up on", async () => {
    const hub = await hubWith();
    vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "0.3");
    hub.stall = true;
    await expect(prepareModel("owner/tiny")).rejects.toThrow(/was cut short \(nothing came for 0.3 s\)/);
  });

  test("a host that ignores Range sends the file anew", async () => {
    const hub = await hubWith();
    Object.assign(hub, { ignoresRange: true, script: ["cut", "cut"] });
    await expectPrepared(hub);
    expect(firstBytes(hub)).toEqual([0, 1000, 1000]);
  });

  test.each([
    [true, 1000],
    [false, 0],
  ])("with no ETag on its answers, only a SHA-256 lets a download go on (%s)", async (givesSha256, start) => {
    const hub = await hubWith();
    Object.assign(hub, { etagOnGet: false, givesSha256, script: ["cut"] });
    await expectPrepared(hub);
    expect(firstBytes(hub)).toEqual([0, start]);
  });

  /** A hub that has failed in the second of two shards, and works again. */
  async function hubAfterFailure(settings = {}) {
    const hub = await hubWith({ shards: 2 });
    Object.assign(hub, { faulty: /2-of-2/, faultAt: 20_000, script: ["cut", 500, 500, 500, 500, 500] }, settings);
    await expect(prepareModel("owner/tiny")).rejects.toThrow(/the Hub answered HTTP 500 for model-2-of-2/);
    hub.fetched.length = 0;
    return hub;
  }

  test.each([true, false])(
    "finished and partial shards are used by the next try (SHA-256: %s)",
    async (givesSha256) => {
      const hub = await hubAfterFailure({ givesSha256 });
      await expectPrepared(hub);
      expect(hub.fetched).toEqual([["model-2-of-2.safetensors", 20_000]]);
    },
  );

  test.each([true, false])("shards that have changed on the Hub are not (SHA-256: %s)", async (givesSha256) => {
    const hub = await hubAfterFailure({ givesSha256 });
    writeTinyLlama(hub.folder, { shards: 2, edit: (_, values) => values.reverse() });
    await expectPrepared(hub);
  });

  test("kept shards that were damaged on disk are fetched again", async () => {
    const hub = await hubAfterFailure({ givesSha256: true });
    const work = join(modelsFolder(), readdirSync(modelsFolder())[0]);
    for (const n of [1, 2]) damage(join(work, `model-${n}-of-2.safetensors`));
    await expectPrepared(hub);
  });

  test("a file that has another SHA-256 than the Hub gives is refused", async () => {
    const hub = await hubWith();
    hub.givesSha256 = "0".repeat(64);
    await expect(prepareModel("owner/tiny")).rejects.toThrow(/model.safetensors arrived damaged/);
    expect(readdirSync(modelsFolder())).toEqual([]);
  });

  test.each([401, 403, 404])("HTTP %i is not retried, and leaves nothing", async (status) => {
    const hub = await hubWith({ shards: 2 });
    Object.assign(hub, { faulty: /2-of-2/, script: [status] });
    await expect(prepareModel("owner/tiny")).rejects.toThrow(/(refused|has no) model-2-of-2/);
    expect(hub.fetched).toHaveLength(2);
    expect(readdirSync(modelsFolder())).toEqual([]);
  });

  test("weights that are refused once they are in leave nothing", async () => {
    await hubWith({ config: { num_hidden_layers: 3 } });
    await expect(prepareModel("owner/tiny")).rejects.toThrow(/lack model.layers.2/);
    expect(readdirSync(modelsFolder())).toEqual([]);
  });

  test("the token of `hf auth login` is found where huggingface_hub puts it", async () => {
    await hubWith();
    vi.stubEnv("XDG_CACHE_HOME", "");
    for (const [variable, file] of [
      [process.platform === "win32" ? "USERPROFILE" : "HOME", ".cache/huggingface/token"],
      ["XDG_CACHE_HOME", "huggingface/token"],
      ["HF_HOME", "token"],
      ["HF_TOKEN_PATH", ""],
    ]) {
      const value = join(scratch(), "place");
      mkdirSync(dirname(join(value, file)), { recursive: true });
      writeFileSync(join(value, file), `hf_${variable}\n`);
      vi.stubEnv(variable, value);
      expect(findHubToken()).toBe(`hf_${variable}`);
    }
    vi.stubEnv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
    expect(findHubToken()).toBeUndefined();
    vi.stubEnv("HF_TOKEN", "hf_given");
    expect(findHubToken()).toBe("hf_given");
  });

  test("the host that the Hub redirects to gets no token, and its ETag is not taken for a SHA-256", async () => {
    const hub = await hubWith();
    const cdn = await mockHub(hub.folder);
    onTestFinished(cdn.close);
    Object.assign(hub, { token: "hf_login", cdn: cdn.url, givesSha256: true });
    Object.assign(cdn, { givesSha256: "0".repeat(64), script: ["cut"] });
    vi.stubEnv("HF_TOKEN_PATH", join(scratch(), "token"));
    writeFileSync(process.env.HF_TOKEN_PATH, hub.token);
    await expectPrepared(hub);
    expect(firstBytes(cdn)).toEqual([0, 1000]);
    expect([...cdn.tokensSeen]).toEqual([undefined]);
  });
});
