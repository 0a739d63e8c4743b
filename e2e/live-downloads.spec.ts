import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { expect, type Page } from "@playwright/test";
import { ModelProtoSchema } from "onnx-buf";
import { serve } from "../test/support/cli.ts";
import { damage } from "../test/support/damage.ts";
import { mockHub } from "../test/support/mock-hub.ts";
import { scratch } from "../test/support/paths.ts";
import {
  AGREEMENT,
  alert,
  button,
  gapFromCpu,
  generate,
  inWorker,
  more,
  savedRun,
  serveTinyModel,
  status,
  withoutIds,
} from "./live-support.ts";
import { expectAccessible, test } from "./support.ts";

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

const { tiny, open } = serveTinyModel({}, async ({ path }) => {
  hub = await mockHub(asExport(path));
  return serve([], { HF_ENDPOINT: hub.url.replace("127.0.0.1", "localhost") });
});
test.afterAll(() => hub.close());

/** Has the worker's waits from half a second to `longest` pass twenty times as fast. */
function hurry(page: Page, longest: number) {
  const code = `self.wait ??= setTimeout; self.setTimeout = (f, ms) => wait(f, ms >= 500 && ms <= ${longest} ? ms / 20 : ms); 0`;
  page.on("worker", (worker) => worker.evaluate(code).catch(() => {}));
}

test.beforeEach(({ page }) => hurry(page, 4000));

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
  [
    "a damaged file on a static site",
    /weights-0.bin: it arrived damaged.*must be built again/,
    (page) => weights(page, (route) => route.fulfill({ body: Buffer.alloc(tiny.card.files["onnx/weights-0.bin"]) })),
  ],
  [
    "a host that never answers",
    /weights-0.bin: .*nothing came for 15 s/,
    (page) => Promise.all([hurry(page, 15_000), weights(page, () => {})]),
  ],
  [
    "a damaged file on the server",
    /the server’s copy was damaged/,
    () => damage(join(tiny.path, "onnx/weights-0.bin")),
  ],
] as const) {
  test(`${name} is named, and trying again works`, async ({ page }) => {
    await spoil(page);
    await open(page);
    await generate(page, "Hello", 10);
    await expect(alert(page)).toContainText(cause);
    await page.context().unrouteAll({ behavior: "ignoreErrors" });
    await button(page, "Try again").click();
    await expect(status(page)).toContainText("Finished");
    await expect(alert(page)).toHaveCount(0);
  });
}

test("a published export is fetched only when picked, and can be cancelled, kept and cleared", async ({ page }) => {
  await open(page);
  await more(page, "Model");
  for (const name of ["135M", "360M", "1.7B", "SmolLM3-3B", "gpt2", "Llama-3.2-1B-Instruct"]) {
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
  expect(withoutIds((await savedRun(page)).traces)).toEqual(withoutIds(traces));
  expect(hub.requested).toEqual([]);
  await more(page, "Model");
  await button(page, /^Clear tiny-ONNX/).click();
  await expect
    .poll(() => page.evaluate(async () => (await (await caches.open("transformers-cache")).keys()).length))
    .toBe(0);
});

const EXPORT = "hub:someone/tiny-ONNX:q4";

const keptUrls = (page: Page) =>
  page.evaluate(async () => (await (await caches.open("transformers-cache")).keys()).map(({ url }) => url));

for (const [kind, file] of [
  ["prepared model", "weights-0.bin"],
  ["published export", "model_q4.onnx_data"],
]) {
  test(`a ${kind} that is damaged in the browser’s cache is fetched again`, async ({ page }) => {
    await open(page, "wasm", kind === "published export" ? EXPORT : undefined);
    await generate(page, "Hello", 10);
    const { traces } = await savedRun(page);
    await page.evaluate(
      async (url) => {
        const cache = await caches.open("transformers-cache");
        const kept = await cache.match(url);
        const bytes = new Uint8Array(await kept.arrayBuffer());
        await cache.put(url, new Response(bytes.fill(0, bytes.length >> 2, bytes.length >> 1), kept));
      },
      (await keptUrls(page)).find((url) => url.endsWith(file)),
    );
    const fetched = [];
    page
      .context()
      .on(
        "request",
        (request) => /weights|onnx_data|\.onnx$|tokenizer/.test(request.url()) && fetched.push(basename(request.url())),
      );
    await page.reload();
    await generate(page, "Hello", 10);
    expect(withoutIds((await savedRun(page)).traces)).toEqual(withoutIds(traces));
    expect(fetched).toEqual([file]);
  });
}

test("a cut download goes on where it stopped, by itself and after a reload, and is checked", async ({ page }) => {
  hub.givesSha256 = "0".repeat(64);
  await open(page, "wasm", EXPORT);
  await generate(page, "Hello", 10);
  await expect(alert(page)).toContainText("its SHA-256 is not the one that the Hub gives");
  Object.assign(hub, { givesSha256: true, fetched: [], script: ["cut", "cut", 403] });
  await button(page, "Try again").click();
  await expect(alert(page)).toContainText("the host refused it");
  await page.reload();
  await generate(page, "Hello", 10);
  expect(await gapFromCpu((await savedRun(page)).traces, tiny)).toBeLessThan(AGREEMENT);
  expect(hub.fetched.map(([, start]) => start)).toEqual([0, 1000, 2000, 2000]);
  expect((await keptUrls(page)).filter((url) => url.includes("?"))).toEqual([]);
});

test("files of models that are no longer listed are shown, and can be cleared", async ({ page }) => {
  await open(page);
  await page.evaluate(async (hubUrl) => {
    const cache = await caches.open("transformers-cache");
    for (const url of ["models/Old-q8-0123abcd/onnx/weights-0.bin", `${hubUrl}/someone/earlier/resolve/main/a.onnx`]) {
      await cache.put(url, new Response("bytes", { headers: { "content-length": "5" } }));
    }
  }, hub.url);
  await more(page, "Model");
  await expect(page.getByText("no longer listed")).toHaveCount(2);
  for (const name of ["Old-q8-0123abcd", "earlier"]) await button(page, `Clear ${name} from this browser`).click();
  await expect(page.getByText("no longer listed")).toHaveCount(0);
  expect(await keptUrls(page)).toEqual([]);
});

test("without the cache and the hashes of a secure context, files are checked all the same", async ({ page }) => {
  await inWorker(page, "delete WorkerGlobalScope.prototype.caches; delete Crypto.prototype.subtle");
  const zeros = Buffer.alloc(tiny.card.files["onnx/weights-0.bin"]);
  await page.context().route("**/weights-0.bin", (route) => route.fulfill({ body: zeros }), { times: 1 });
  await open(page);
  await generate(page, "Hello", 10);
  await expect(alert(page)).toContainText("it arrived damaged");
  await button(page, "Try again").click();
  await expect(status(page)).toContainText("Finished");
  await expect(alert(page)).toContainText("needs https or localhost");
});
