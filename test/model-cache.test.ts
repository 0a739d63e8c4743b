import { cpSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { CARD_FILE, LIVE_MODEL, weightFiles } from "../src/models/card.ts";
import { CONVERTER_VERSION } from "../src/models/convert/convert.ts";
import { modelsFolder, preparedModels } from "../src/models/node/cache.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { startServer } from "../src/server/server.ts";
import { shortHash } from "../src/util/hash.ts";
import { cli, contentsOf, parseLines } from "./support/cli.ts";
import { damage } from "./support/damage.ts";
import { mockHub } from "./support/mock-hub.ts";
import { FIXTURE_STUDY, scratch } from "./support/paths.ts";
import { writeTinyLlama } from "./support/tiny-llama.ts";

beforeEach(() => {
  vi.unstubAllEnvs();
  vi.stubEnv("THERMOSCOPE_CACHE", scratch());
});

async function startHub() {
  const hub = await mockHub(writeTinyLlama(scratch()));
  onTestFinished(hub.close);
  vi.stubEnv("HF_ENDPOINT", hub.url);
  return hub;
}

async function startApp() {
  const server = await startServer(scratch(), new Map(), 0);
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const get = (path: string) => fetch(`${origin}/models/${path}`);
  const post = (model: string, signal?: AbortSignal) =>
    fetch(`${origin}/models/prepare?model=${model}`, { method: "POST", headers: { origin }, signal });
  const prepare = async (model: string) => parseLines(await (await post(model)).text()).at(-1);
  return { get, post, prepare, listed: async () => (await (await get("index.json")).json()).cards };
}

test("one flipped bit in any file of a cached model is noticed, and the model is made again", async () => {
  const source = writeTinyLlama(scratch());
  const first = await prepareModel(source);
  const contents = contentsOf(first.path);
  const said = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => said.mockRestore());
  for (const file of Object.keys(first.card.files)) {
    damage(join(first.path, file));
    expect(await prepareModel(source)).toEqual(first);
    expect(contentsOf(first.path), file).toEqual(contents);
    expect(said).toHaveBeenLastCalledWith(expect.stringContaining(`${file} is damaged`));
  }
  writeFileSync(join(first.path, CARD_FILE), JSON.stringify({ ...first.card, stop_ids: [5] }));
  expect(await prepareModel(source)).toEqual(first);
  expect(readdirSync(modelsFolder())).toEqual([first.card.folder]);
});

test("a damaged model that is given by its path is refused by name, and is not published", async () => {
  const { path, card } = await prepareModel(writeTinyLlama(scratch()));
  const [copy, out, [weights]] = [scratch(), join(scratch(), "site"), weightFiles(card)];
  cpSync(path, copy, { recursive: true });
  expect((await prepareModel(copy)).card).toEqual(card);
  damage(join(copy, weights));
  const { code, stderr } = await cli(["build", FIXTURE_STUDY, "--out", out, "--model", copy]);
  expect(stderr).toContain(`${weights} is damaged or missing; prepare this model again`);
  expect([code, existsSync(out)]).toEqual([1, false]);
  writeFileSync(join(copy, CARD_FILE), "{");
  await expect(prepareModel(copy)).rejects.toThrow(`${CARD_FILE} is damaged`);
});

test("an outdated model is neither offered nor used, and goes once it is replaced", async () => {
  await startHub();
  async function outdate(dtype: string) {
    const { path, card } = await prepareModel("owner/tiny", dtype);
    const [folder, converter] = [`tiny-${dtype}-old`, CONVERTER_VERSION - 1];
    const recipe = shortHash(JSON.stringify(["owner/tiny", dtype, converter]));
    writeFileSync(join(path, CARD_FILE), JSON.stringify({ ...card, folder, recipe, converter, checksums: undefined }));
    renameSync(path, join(modelsFolder(), folder));
    return folder;
  }
  const [old, other] = [await outdate("q8"), await outdate("q4")];
  expect(preparedModels()).toEqual([]);
  await expect(prepareModel(join(modelsFolder(), old))).rejects.toThrow(/an older version of Thermoscope prepared it/);
  const { card } = await prepareModel("owner/tiny");
  expect(card.converter).toBe(CONVERTER_VERSION);
  expect(readdirSync(modelsFolder()).sort()).toEqual([other, card.folder]);
});

test("the server sends no damaged file, and makes its model again when asked", async () => {
  const app = await startApp();
  const { path, card } = await prepareModel(writeTinyLlama(scratch()), "q4");
  const [weights] = weightFiles(card);
  const sound = readFileSync(join(path, weights));
  damage(join(path, weights));
  expect((await app.get(`${card.folder}/${weights}`)).status).toBe(410);
  expect(await app.listed()).toEqual([]);
  expect(await app.prepare(card.folder)).toEqual({ card });
  expect(Buffer.from(await (await app.get(`${card.folder}/${weights}`)).arrayBuffer()).equals(sound)).toBe(true);
  expect((await app.get(`${card.folder}/source.json`)).status).toBe(404);
  for (const unknown of ["owner/other", path]) expect((await app.post(unknown)).status).toBe(404);
});

test("a page that cancels a hanging download does not block its next request", async () => {
  const [hub, app, cancel] = [await startHub(), await startApp(), new AbortController()];
  // Longer than the test may take, so that only the cancelling can free the lock.
  vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "3600");
  hub.script = ["hang"];
  const first = app.post(LIVE_MODEL, cancel.signal).catch(() => {});
  await vi.waitUntil(() => hub.fetched.length > 0, { timeout: 60_000 });
  cancel.abort();
  await first;
  expect(await app.prepare(LIVE_MODEL)).toMatchObject({ card: { model: LIVE_MODEL } });
});
