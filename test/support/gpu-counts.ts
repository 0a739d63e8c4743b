import type { Page } from "@playwright/test";

export interface GpuCounts {
  dispatches: number;
  bytesUp: number;
  bytesDown: number;
}

const COUNT = `
  globalThis.counts = { dispatches: 0, bytesUp: 0, bytesDown: 0 };
  const watch = (type, name, note) => {
    const original = type.prototype[name];
    type.prototype[name] = function (...args) {
      note.apply(this, args);
      return original.apply(this, args);
    };
  };
  for (const name of ["dispatchWorkgroups", "dispatchWorkgroupsIndirect"]) watch(GPUComputePassEncoder, name, () => counts.dispatches++);
  watch(GPUQueue, "writeBuffer", (_buffer, _at, data, offset = 0, size) => {
    counts.bytesUp += (size ?? (data.length ?? data.byteLength) - offset) * (data.BYTES_PER_ELEMENT ?? 1);
  });
  watch(GPUDevice, "createBuffer", ({ mappedAtCreation, size }) => (counts.bytesUp += mappedAtCreation ? size : 0));
  watch(GPUBuffer, "mapAsync", function (mode, offset = 0, size = this.size - offset) {
    counts[mode === GPUMapMode.READ ? "bytesDown" : "bytesUp"] += size;
  });
`;

/** What Live asks of WebGPU for one turn of three lanes, once their prompt has been read. */
export async function countTurn(page: Page): Promise<GpuCounts> {
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  let turns = 0;
  async function step() {
    for (const name of turns === 0 ? ["More", "Step by step"] : ["Step"]) await press(name);
    await page.locator(`[data-position="${turns++}"]`).nth(2).waitFor({ timeout: 300_000 });
  }
  await page.getByRole("textbox", { name: "Prompt" }).fill("Hi");
  for (const name of ["More", "Settings"]) await press(name);
  await page.getByLabel("Seed").fill("7");
  await page.keyboard.press("Escape");
  for (let i = 0; i < 3; i++) await step();
  const worker = page.workers().filter((worker) => worker.url().includes("model.worker"))[0];
  await worker.evaluate(COUNT);
  await step();
  return worker.evaluate("counts");
}
