import { once } from "node:events";
import { cpSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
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

async function status(path: string, options = {}) {
  const [response] = await once(request({ host: "127.0.0.1", port, path, ...options }).end(), "response");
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
