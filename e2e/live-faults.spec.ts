import { expect } from "@playwright/test";
import { prepareModel } from "../src/models/node/prepare.ts";
import { scratch } from "../test/support/paths.ts";
import { writeTinyLlama } from "../test/support/tiny-llama.ts";
import {
  alert,
  button,
  divergenceFromCpu,
  generate,
  inWorker,
  savedRun,
  serveTinyModel,
  setPace,
  status,
  withoutIds,
} from "./live-support.ts";
import { expectAccessible, test, tokens } from "./support.ts";

const { app, tiny, open } = serveTinyModel();

for (const [name, cause, spoil] of [
  [
    "too little memory",
    /too little memory/,
    (page) =>
      inWorker(
        page,
        "WebAssembly.Memory = function () { throw new RangeError('WebAssembly.Memory(): could not allocate memory') }",
      ),
  ],
  [
    "an error that is a bare number",
    /too little memory.*code 8675309/,
    (page) => inWorker(page, "BigInt64Array.from = () => { throw 8675309 }"),
  ],
] as const) {
  test(`${name} is named, and trying again works`, async ({ page }) => {
    await spoil(page);
    await open(page);
    await generate(page, "Hello", 10);
    await expect(alert(page)).toContainText(cause);
    await page.context().unrouteAll();
    await button(page, "Try again").click();
    await expect(status(page)).toContainText("Finished");
    await expect(alert(page)).toHaveCount(0);
  });
}

for (const [name, crash] of [
  ["throws", () => void setTimeout(() => JSON.parse("{"))],
  ["vanishes", () => void setTimeout(() => self.close())],
] as const) {
  test(`a worker that ${name} keeps the text, and the run goes on as it would have`, async ({ page }) => {
    page.removeAllListeners("pageerror");
    await open(page);
    await generate(page, "Hello", 10);
    const { traces } = await savedRun(page);
    await page.getByLabel("Pace").selectOption("2");
    await generate(page, "Hello");
    await expect(tokens(page, 0.3).nth(1)).toBeAttached();
    await page.workers()[0].evaluate(crash);
    await expect(alert(page)).toContainText("worker crashed");
    expect(await tokens(page, 0.3).count()).toBeGreaterThanOrEqual(2);
    await page.getByLabel("Pace").selectOption("Full speed");
    await button(page, "Try again").click();
    expect(withoutIds((await savedRun(page)).traces)).toEqual(withoutIds(traces));
  });
}

test("a lost GPU keeps the text, and the run goes on with wasm", async ({ page }) => {
  await inWorker(
    page,
    "{ const ask = GPUAdapter.prototype.requestDevice; GPUAdapter.prototype.requestDevice = async function (...a) { return (self.gpu = await ask.apply(this, a)) } }",
  );
  await open(page, "webgpu");
  await setPace(page, "1");
  await generate(page, "Hello", 10);
  await expect(tokens(page, 0.3).nth(1)).toBeAttached();
  await page.workers()[0].evaluate("self.gpu.destroy()");
  await expect(alert(page)).toContainText("The GPU was lost");
  await expectAccessible(page);
  await page.getByLabel("Pace").selectOption("Full speed");
  await button(page, "Go on with wasm").click();
  const { traces } = await savedRun(page);
  expect(traces[0].provenance.device).toBe("webgpu, wasm");
  expect(await divergenceFromCpu(traces, tiny)).toBeLessThan(0.001);
});

test("with no WebGPU and no cross-origin isolation, one thread of wasm does it", async ({ page }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "gpu", { value: undefined }));
  await page.route(app.url, async (route) =>
    route.fulfill({ body: await (await route.fetch()).body(), contentType: "text/html" }),
  );
  await open(page, "webgpu");
  await generate(page, "Hello", 10);
  await expect(alert(page)).toContainText("offers no WebGPU");
  await button(page, "Go on with wasm").click();
  await expect(status(page)).toContainText(/Finished.*wasm · 1 thread /);
});

test("full storage is named, and the run works all the same", async ({ page }) => {
  await open(page);
  const session = await page.context().newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: app.url.slice(0, -1), quotaSize: 1 });
  await generate(page, "Hello", 10);
  await expect(
    alert(page).filter({ hasText: "could not keep the model: the browser’s storage is full" }),
  ).toBeVisible();
  await expect(alert(page).filter({ hasText: "could not keep the run: the browser’s storage is full" })).toBeVisible();
  expect((await savedRun(page)).traces).toHaveLength(3);
});

test("broken logits are named, and only the model that began a run goes on with it", async ({ page }) => {
  const broken = (value: number) =>
    prepareModel(writeTinyLlama(scratch(), { edit: (name, values) => name === "model.norm" && values.fill(value) }));
  await open(page);
  await generate(page, "Hello", 10, "Step");
  await expect(tokens(page, 0.3)).toHaveCount(1);
  for (const [value, cause] of [
    [0, "all equal"],
    [3e38, "not all finite"],
  ] as const) {
    await open(page, "wasm", (await broken(value)).card.folder);
    await button(page, "Step").click();
    await expect(alert(page)).toContainText("Another model wrote this run");
    await generate(page, "Hello");
    await expect(alert(page)).toContainText(`the logits are ${cause}`);
    await expect(tokens(page, 0.3)).toHaveCount(1);
  }
  await button(page, "Choose a model").click();
  await page.getByRole("radio", { name: tiny.card.model }).check();
  await page.keyboard.press("Escape");
  await button(page, "Step").click();
  await expect(tokens(page, 0.3)).toHaveCount(2);
});
