import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { modelsFolder, preparedModels } from "../src/models/node/cache.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { run, startCli } from "./support/cli.ts";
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
    vi.stubEnv("HF_TOKEN", "");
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
    const hub = await hubWith({ config: { model_type: "gpt2", architectures: ["GPT2LMHeadModel"] } });
    await expect(prepareModel("owner/gpt2")).rejects.toThrow(/GPT2LMHeadModel/);
    expect(hub.requested).toEqual(["config.json"]);
  });

  test("a download that is cut short or killed leaves no model, and the next try works", async () => {
    const hub = await hubWith();
    hub.cutShort = true;
    await expect(prepareModel("owner/tiny")).rejects.toThrow(/the download of model.safetensors was cut short/);
    Object.assign(hub, { cutShort: false, stall: true });
    const { child, output, done } = startCli(["model", "owner/tiny"]);
    await vi.waitUntil(() => output.stderr.includes("Downloading"), { timeout: 60_000 });
    child.kill("SIGKILL");
    await done;
    expect(preparedModels()).toEqual([]);
    hub.stall = false;
    const { card } = await prepareModel("owner/tiny");
    expect(readdirSync(modelsFolder())).toEqual([card.folder]);
  });
});
