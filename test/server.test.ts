import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll, expect, test, vi } from "vitest";
import { prepareModel } from "../src/models/node/prepare.ts";
import { startServer } from "../src/server/server.ts";
import { mockHub } from "./support/mock-hub.ts";
import { FIXTURE_STUDY, scratch } from "./support/paths.ts";
import { writeTinyLlama } from "./support/tiny-llama.ts";

const [app, study] = [scratch(), scratch()];
const hub = await mockHub(writeTinyLlama(scratch()));
vi.stubEnv("THERMOSCOPE_CACHE", scratch());
vi.stubEnv("HF_ENDPOINT", hub.url);
cpSync(FIXTURE_STUDY, study, { recursive: true });
writeFileSync(join(study, "notes.txt"), "private");
writeFileSync(join(app, "index.html"), "<p>app</p>");
const server = await startServer(app, new Map([["main", study]]), 0);
const { port, address } = server.address();
afterAll(() => [server.close(), hub.close()]);

const ask = async (path: string, options = {}) =>
  (await once(request({ host: "127.0.0.1", port, path, ...options }).end(), "response"))[0];

async function status(path: string, options = {}) {
  const response = await ask(path, options);
  await once(response.resume(), "end");
  return response.statusCode;
}

test("it serves the app, the study's own files and prepared models, on loopback, and a 404 for all else", async () => {
  const { card } = await prepareModel(writeTinyLlama(scratch()));
  const model = `/models/${card.folder}`;
  expect(address).toBe("127.0.0.1");
  for (const path of ["/", "/studies/index.json", "/studies/main/study.json", `${model}/onnx/weights-0.bin`])
    expect(await status(path), path).toBe(200);
  for (const path of ["/studies/main/notes.txt", `${model}/absent.json`, `${model}/../x`, "/%", "/explore"]) {
    expect(await status(path), path).toBe(404);
  }
});

test("only the app's own page can start a download", async () => {
  const post = (headers) => status("/models/prepare", { method: "POST", headers });
  expect(await post({ origin: "http://localhost:1" })).toBe(403);
  expect(await post({ origin: "http://other.test", host: "other.test" })).toBe(403);
  expect(await post({})).toBe(403);
  expect(hub.requested).toEqual([]);
  expect(await post({ origin: `http://127.0.0.1:${port}` })).toBe(200);
  expect(hub.requested).toContain("model.safetensors");
});

test("the app, a study and a model each give the range that is asked for, or 416", async () => {
  const { card, path: model } = await prepareModel(writeTinyLlama(scratch()));
  writeFileSync(join(app, "long.js"), "0123456789".repeat(1000));
  for (const [path, file] of [
    ["/long.js", join(app, "long.js")],
    ["/studies/main/study.json", join(study, "study.json")],
    [`/models/${card.folder}/onnx/weights-0.bin`, join(model, "onnx/weights-0.bin")],
  ]) {
    const bytes = readFileSync(file);
    const get = async (range) => {
      const response = await ask(path, { headers: { range, "accept-encoding": "gzip" } });
      return [response.statusCode, response.headers["content-range"], (await buffer(response)).toString("hex")];
    };
    const { length } = bytes;
    const part = (from, to) => [206, `bytes ${from}-${to - 1}/${length}`, bytes.toString("hex", from, to)];
    expect(await get("bytes=-10")).toEqual(part(length - 10, length));
    expect(await get("bytes=0-0")).toEqual(part(0, 1));
    expect(await get("bytes=5-99999999")).toEqual(part(5, length));
    for (const range of ["bytes=10-5", `bytes=${length}-`])
      expect((await get(range)).slice(0, 2)).toEqual([416, `bytes */${length}`]);
  }
});

test("a script is compressed, and wasm is not", async () => {
  const encodings = ["big.js", "big.wasm"].map(async (name) => {
    writeFileSync(join(app, name), "0123456789".repeat(1000));
    return (await ask(`/${name}`, { headers: { "accept-encoding": "gzip" } })).resume().headers["content-encoding"];
  });
  expect(await Promise.all(encodings)).toEqual(["gzip", undefined]);
});

test("an odd request gets an answer, and the server lives on", async () => {
  for (const path of ["/%00", "/%E0%A4%A", "//", "/models", "/models/prepare", "/studies", "/studies/main/", "*"])
    expect(await status(path), path).toBeLessThan(500);
  for (const range of ["bytes=", "bytes=a-b", "bytes=-0", "lines=1-2", "bytes=0-1,4-5"])
    expect([200, 416], range).toContain(await status("/", { headers: { range } }));
  expect(await status("/", { method: "DELETE" })).toBe(404);
  expect(await status("/", { headers: { "if-match": '"other"' } })).toBe(412);
  expect(await status("/")).toBe(200);
});

test.skipIf(!existsSync("/proc/self/fd"))("a download that is given up closes its file", async () => {
  const isLarge = (fd) =>
    existsSync(`/proc/self/fd/${fd}`) && readlinkSync(`/proc/self/fd/${fd}`).endsWith("large.bin");
  const countOpen = () => readdirSync("/proc/self/fd").filter(isLarge).length;
  writeFileSync(join(app, "large.bin"), Buffer.alloc(3e7));
  const responses = await Promise.all([1, 2, 3].map(() => ask("/large.bin")));
  expect(countOpen()).toBe(3);
  for (const response of responses) response.destroy();
  await vi.waitFor(() => expect(countOpen()).toBe(0), 20_000);
});
