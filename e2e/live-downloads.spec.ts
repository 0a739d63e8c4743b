import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { expect, type Page } from "@playwright/test";
import { ModelProtoSchema } from "onnx-buf";
import { serve } from "../test/support/cli.ts";
import { mockHub } from "../test/support/mock-hub.ts";
import { scratch } from "../test/support/paths.ts";
import { AGREEMENT, button, gapFromCpu, generate, savedRun, status, tinyModel } from "./live-support.ts";
import { expectAccessible, test } from "./support.ts";

let app: Awaited<ReturnType<typeof serve>>;
let tiny: Awaited<ReturnType<typeof tinyModel>>;
let hub: Awaited<ReturnType<typeof mockHub>>;

/** The tiny model's usual graph, with its files named as in a published export. */
function asExport(prepared: string): string {
  const folder = scratch();
  cpSync(prepared, folder, { recursive: true });
  const model = fromBinary(ModelProtoSchema, readFileSync(join(prepared, "onnx/model.onnx")));
  for (const entry of model.graph.initializer.flatMap((tensor) => tensor.externalData)) {
    if (entry.key === "location") entry.value = "model_q4.onnx_data";
  }
  writeFileSync(join(folder, "model_q4.onnx"), toBinary(ModelProtoSchema, model));
  cpSync(join(prepared, "onnx/weights-0.bin"), join(folder, "model_q4.onnx_data"));
  const config = JSON.parse(readFileSync(join(folder, "config.json"), "utf8"));
  writeFileSync(
    join(folder, "config.json"),
    JSON.stringify({ ...config, "transformers.js_config": { use_external_data_format: true } }),
  );
  return folder;
}

test.beforeAll(async () => {
  Object.assign(process.env, { THERMOSCOPE_CACHE: scratch(), ORT_DISABLE_TELEMETRY: "1" });
  tiny = await tinyModel();
  hub = await mockHub(asExport(tiny.path));
  app = await serve([], { HF_ENDPOINT: hub.url.replace("127.0.0.1", "localhost") });
});
test.afterAll(() => [app.stop(), hub.close()]);

const alert = (page: Page) => page.getByRole("alert");
const open = (page: Page, device = "wasm", model = tiny.card.folder) =>
  page.goto(`${app.url}#/live?model=${model}&device=${device}`);

const weights = (page: Page, handler) => page.context().route("**/weights-0.bin", handler);

for (const [name, cause, spoil] of [
  [
    "a missing file",
    /weights-0.bin: the host answered HTTP 404/,
    (page) => weights(page, (route) => route.fulfill({ status: 404 })),
  ],
  [
    "a download cut short",
    /weights-0.bin: the download was cut short/,
    (page) => weights(page, (route) => route.fulfill({ body: Buffer.alloc(999) })),
  ],
  [
    "a page in place of a file",
    /sent a web page in place/,
    (page) => weights(page, (route) => route.fulfill({ body: "<!DOCTYPE html><p>Log in" })),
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

test("a published export is fetched only when picked, and can be cancelled, kept and cleared", async ({ page }) => {
  await open(page);
  await button(page, "Model").click();
  for (const name of ["135M", "360M", "1.7B", "Llama-3.2-1B-Instruct"]) {
    await expect(page.getByRole("radio", { name })).toHaveAccessibleName(/\d MB.*(needs about|too large)/);
  }
  await page.getByLabel("Export on the Hub").fill("someone/tiny-ONNX");
  await button(page, "Use").click();
  await expect(page.getByRole("radio", { name: "tiny-ONNX" })).toBeChecked();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  expect(hub.requested).toEqual([]);

  hub.stall = true;
  await generate(page, "Hello", 10);
  await expect.poll(() => hub.requested).toContain("model_q4.onnx_data");
  await button(page, "Cancel").click();
  await expect.poll(() => page.workers()).toEqual([]);
  Object.assign(hub, { stall: false, cutShort: true });
  await generate(page, "Hello");
  await expect(alert(page)).toContainText("model_q4.onnx_data: the download was cut short");
  hub.cutShort = false;
  await button(page, "Try again").click();
  const { traces } = await savedRun(page);
  expect(traces[0].provenance).toMatchObject({ model: "someone/tiny-ONNX", dtype: "q4" });
  expect(await gapFromCpu(traces, tiny)).toBeLessThan(AGREEMENT);

  hub.requested.length = 0;
  await page.reload();
  await generate(page, "Hello", 10);
  expect((await savedRun(page)).traces).toEqual(traces);
  expect(hub.requested).toEqual([]);
  await button(page, "Model").click();
  await button(page, /^Clear tiny-ONNX/).click();
  await expect
    .poll(() => page.evaluate(async () => (await (await caches.open("transformers-cache")).keys()).length))
    .toBe(0);
});
