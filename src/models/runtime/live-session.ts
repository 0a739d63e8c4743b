import { env } from "@huggingface/transformers";
import gpuLoader from "onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs?url";
import gpuBinary from "onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm?url";
import cpuLoader from "onnxruntime-web/ort-wasm-simd-threaded.mjs?url";
import cpuBinary from "onnxruntime-web/ort-wasm-simd-threaded.wasm?url";
import type { ByteProgress } from "../../util/progress.ts";
import { holdLock } from "../../util/worker-life.ts";
import type { ModelSource } from "../card.ts";
import { type Engine, GRAPH_FOR, loadEngine, loadExport } from "./engine.ts";
import { requestGpuDevice } from "./gpu-device.ts";
import { LiveModel } from "./live-model.ts";
import { type ExpectedFile, ModelFiles } from "./model-files.ts";
import { checkEngine } from "./self-check.ts";

/** More threads than this only wait for memory. */
const MOST_THREADS = 4;
const LOSS_NOTICE_MS = 500;

export type LiveDevice = "webgpu" | "wasm";

function neededFiles(source: ModelSource): Map<string, ExpectedFile> {
  if (!("card" in source)) return new Map();
  const { card, path } = source;
  const files = Object.entries(card.files).filter(([file]) => file !== `onnx/${GRAPH_FOR.cpu}.onnx`);
  return new Map(
    files.map(([file, size]) => [
      new URL(`${path}${card.folder}/${file}`, import.meta.url).href,
      { size, checksum: card.checksums[file] },
    ]),
  );
}

/** The engine in a browser's worker. After any failure of the runtime the worker is unusable, and must be replaced. */
export class LiveSession {
  private loaded?: { engine: Engine; model: LiveModel };
  private gpu?: GPUDevice;
  private gpuError?: Error;

  async load(source: ModelSource, device: LiveDevice, report: (progress: ByteProgress) => void) {
    // Threads need shared memory, which only a cross-origin isolated page has.
    const threads =
      crossOriginIsolated && device === "wasm" ? Math.min(MOST_THREADS, navigator.hardwareConcurrency) : 1;
    Object.assign(env.backends.onnx.wasm ?? {}, {
      numThreads: threads,
      wasmPaths: device === "webgpu" ? { mjs: gpuLoader, wasm: gpuBinary } : { mjs: cpuLoader, wasm: cpuBinary },
    });
    const needed = neededFiles(source);
    const files = new ModelFiles(needed, report);
    const prepared = "card" in source;
    Object.assign(env, {
      fetch: files.fetch,
      useBrowserCache: false,
      useWasmCache: false,
      allowLocalModels: prepared,
      allowRemoteModels: !prepared,
      ...(prepared ? { localModelPath: source.path } : { remoteHost: source.hub }),
    });

    const gpu = device === "webgpu" ? await requestGpuDevice() : undefined;
    this.gpu = gpu;
    gpu?.addEventListener("uncapturederror", ({ error }) => {
      this.gpuError ??= new Error(error instanceof GPUOutOfMemoryError ? "the GPU is out of memory" : error.message);
    });
    // The other device's graph is kept too, so that it can take over when there is no network.
    const graphs = [...needed.keys()].filter((url) => url.endsWith(".onnx"));
    for (const url of graphs.filter((url) => !url.endsWith(`/${GRAPH_FOR[device]}.onnx`))) await files.fetch(url);
    const loading = prepared
      ? loadEngine(source.card.folder, source.card, device, { gpu })
      : loadExport(source.published, device, gpu);
    const engine = await this.watchGpu(loading).catch((error) => Promise.reject(files.fault ?? error));
    if (files.fault) throw files.fault;
    this.loaded = { engine, model: new LiveModel(engine) };
    return { threads, unkept: files.unkept, urls: files.urls };
  }

  /** Fails if the GPU is ever lost. A call that is in flight then may never return. */
  async watchForLoss(): Promise<void> {
    const { message } = await (this.gpu?.lost ?? new Promise<never>(() => {}));
    throw Object.assign(new Error(message || "the browser took it away"), { name: "DeviceLost" });
  }

  readonly holdLock = holdLock;

  check() {
    return this.watchGpu(checkEngine(this.running.engine));
  }

  next(...request: Parameters<LiveModel["next"]>) {
    return this.watchGpu(this.running.model.next(...request));
  }

  score(...request: Parameters<LiveModel["score"]>) {
    return this.watchGpu(this.running.model.score(...request));
  }

  /** WebGPU skips work that fails, and only reports it by an event. Nothing that was computed after one may be used. */
  private watchGpu<T>(work: Promise<T>): Promise<T> {
    return work
      .finally(() => {
        if (this.gpuError) throw this.gpuError;
      })
      .catch((error) => this.blameLoss(error));
  }

  /** A GPU that is lost fails the work in flight a moment before it says why. */
  private async blameLoss(error: unknown): Promise<never> {
    if (this.gpu)
      await Promise.race([this.watchForLoss(), new Promise((resolve) => setTimeout(resolve, LOSS_NOTICE_MS))]);
    throw error;
  }

  private get running() {
    if (!this.loaded) throw new Error("no model is loaded");
    return this.loaded;
  }
}
