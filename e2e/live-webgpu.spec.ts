import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { prepareModel } from "../src/models/node/prepare.ts";
import { loadTokenizer } from "../src/models/runtime/engine.ts";
import { serve } from "../test/support/cli.ts";
import { countTurn } from "../test/support/gpu-counts.ts";
import { CHECKPOINT, TEST_CACHE, TINY_FAMILIES } from "../test/support/paths.ts";
import { LLAMA3_ROPE } from "../test/support/tiny-llama.ts";
import {
  AGREEMENT,
  button,
  divergenceFromCpu,
  gapFromCpu,
  generate,
  inWorker,
  more,
  savedRun,
  serveTinyModel,
  status,
} from "./live-support.ts";
import { test, tokens } from "./support.ts";

// Heads as wide as a real model's, since the runtime's kernels depend on that.
const { app, tiny } = serveTinyModel({
  rope_scaling: LLAMA3_ROPE,
  num_attention_heads: 3,
  num_key_value_heads: 1,
  head_dim: 64,
});

const open = (page: Page, query = "device=webgpu") => page.goto(`${app.url}#/live?model=${tiny.card.folder}&${query}`);

test("a tiny Llama agrees with the CPU on both sides of each length at which the runtime changes kernel", async ({
  page,
}) => {
  await open(page, "device=webgpu&lanes=0.3,0.8,1.5,2");
  // Products change past 3 and 8 rows. Attention changes past 1 token, at 32, and with each tile of 64.
  for (const length of [4, 8, 9, 31, 32, 33, 63, 64, 65, 127, 129]) {
    const prompt = "The quick brown fox jumps over it.".repeat(4).slice(0, length - 3);
    await generate(page, prompt, length === 4 ? 10 : undefined, "Step");
    await expect(tokens(page, 0.3)).toHaveCount(1);
    await button(page, "Step").click();
    await expect(tokens(page, 0.3)).toHaveCount(2);
    const { traces } = await savedRun(page, "Paused");
    expect(traces[0]).toMatchObject({ prompt, provenance: { device: "webgpu" } });
    expect(await gapFromCpu(traces, tiny), `${length} tokens`).toBeLessThan(AGREEMENT);
    await more(page, "Start over");
  }
});

test("a tiny GPT-2, whose operators are not a Llama's, agrees with the CPU on WebGPU and on wasm", async ({ page }) => {
  const gpt2 = await prepareModel(join(TINY_FAMILIES, "gpt2"));
  for (const device of ["webgpu", "wasm"]) {
    await page.goto("about:blank");
    await page.goto(`${app.url}#/live?model=${gpt2.card.folder}&device=${device}`);
    await generate(page, "Write a short story about a fox who finds a key.", 10);
    const { traces } = await savedRun(page);
    expect(traces[0].provenance.device).toBe(device);
    expect(await divergenceFromCpu(traces, gpt2), device).toBeLessThan(0.001);
  }
});

test("a run on WebGPU is the same after a reload, is checked only once, and reads back nothing but the logits", async ({
  page,
}) => {
  await open(page);
  await generate(page, "Write a short story about a fox who finds a key.", 10);
  await expect(status(page)).toContainText("Checking the model’s numbers");
  const { traces } = await savedRun(page);
  await expect(status(page)).toContainText("WebGPU");
  expect(traces.flatMap((trace) => trace.steps).length).toBeGreaterThan(15);
  expect(await gapFromCpu(traces, tiny)).toBeLessThan(AGREEMENT);

  await inWorker(page, "self.calls = []; addEventListener('message', ({ data }) => calls.push(data.path?.[0]))");
  await page.reload();
  await generate(page, "Write a short story about a fox who finds a key.", 10);
  expect((await savedRun(page)).traces.map(({ steps }) => steps)).toEqual(traces.map(({ steps }) => steps));
  const calls = await page.workers()[0].evaluate("calls");
  expect(calls).toContain("next");
  expect(calls).not.toContain("check");

  await more(page, "Start over");
  const { dispatches, bytesDown } = await countTurn(page);
  expect(dispatches).toBeGreaterThan(0);
  // Buffers are sized in steps of 16 bytes.
  expect(bytesDown).toBe(16 * Math.ceil((3 * 4 * tiny.card.vocabulary_size) / 16));
});

test("finite but wrong logits are refused, and the run goes on with wasm", async ({ page }) => {
  await inWorker(
    page,
    `{ const read = GPUBuffer.prototype.getMappedRange;
       GPUBuffer.prototype.getMappedRange = function (...range) {
         const bytes = read.apply(this, range);
         const isLogits = this.usage & GPUBufferUsage.MAP_READ && bytes.byteLength % ${4 * tiny.card.vocabulary_size} === 0;
         return isLogits ? new Float32Array(bytes).map((z) => 0.9 * z).buffer : bytes;
       } }`,
  );
  await open(page);
  await generate(page, "List creative uses for a brick.", 10);
  const { traces } = await savedRun(page);
  await expect(page.getByRole("alert")).toContainText(
    /WebGPU gives wrong numbers here, so wasm runs the model.*known answers/,
  );
  expect(traces.map((trace) => trace.provenance.device)).toEqual(["wasm", "wasm", "wasm"]);
  expect(await divergenceFromCpu(traces, tiny)).toBeLessThan(0.01);
});

test("a GPU that takes 100 ms for each read-back loses to wasm, and the next visit knows", async ({ page }) => {
  await page.addInitScript(() =>
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false }),
  );
  await inWorker(
    page,
    `{ const map = GPUBuffer.prototype.mapAsync;
       GPUBuffer.prototype.mapAsync = async function (...range) {
         await Promise.all([map.apply(this, range), new Promise((resolve) => setTimeout(resolve, 100))]);
       } }`,
  );
  await open(page, "");
  await expect(status(page)).toContainText("8 bits · WebGPU");
  await generate(page, "List creative uses for a brick.", 10);
  expect((await savedRun(page)).traces[0].provenance.device).toBe("wasm");
  await page.reload();
  await expect(status(page)).toContainText("8 bits · wasm");
});

test("a buffer that the GPU refuses is named as too little memory", async ({ page }) => {
  await inWorker(
    page,
    `{ const make = GPUDevice.prototype.createBuffer;
       GPUDevice.prototype.createBuffer = function (wanted) {
         const isRefused = !wanted.mappedAtCreation && wanted.usage & GPUBufferUsage.STORAGE && wanted.size > 30000;
         return make.call(this, isRefused ? { ...wanted, size: 2 * this.limits.maxBufferSize } : wanted);
       } }`,
  );
  await open(page);
  await generate(page, "List creative uses for a brick.", 10);
  await expect(page.getByRole("alert")).toContainText("too little memory");
  await expect(page.locator("[data-position]")).toHaveCount(0);
});

test("SmolLM2-135M passes its check, and on a real prompt has the CPU's numbers in two lanes", async ({ page }) => {
  // A software adapter takes seconds for each token.
  const timeout = 900_000;
  test.setTimeout(timeout);
  process.env.THERMOSCOPE_CACHE = TEST_CACHE;
  const real = await prepareModel(CHECKPOINT);
  const site = await serve();
  try {
    const prompt = "List ten creative uses for an old brick, briefly.";
    expect((await loadTokenizer(real.path)).encodePrompt(prompt).length).toBeGreaterThanOrEqual(40);
    await page.goto(`${site.url}#/live?model=${real.card.folder}&device=webgpu&lanes=0.3,1.5`);
    await generate(page, prompt, 10, "Step");
    for (let steps = 1; steps <= 4; steps++) {
      if (steps > 1) await button(page, "Step").click();
      await expect(tokens(page, 1.5)).toHaveCount(steps, { timeout });
    }
    const { traces } = await savedRun(page, "Paused");
    expect(traces.map((trace) => trace.provenance.device)).toEqual(["webgpu", "webgpu"]);
    const divergence = await divergenceFromCpu(traces, real);
    console.log(`WebGPU: mean KL ${divergence} from the CPU`);
    expect(divergence).toBeLessThan(0.01);
    expect(await gapFromCpu(traces, real)).toBeLessThan(AGREEMENT);
  } finally {
    site.stop();
  }
});
