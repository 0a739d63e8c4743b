import { proxy, type Remote, wrap } from "comlink";
import type { ByteProgress, ModelCard } from "../core/model-card.ts";
import type { Vocabulary } from "../core/text.ts";
import type { LiveSession } from "../engine/live-session.ts";
import { MODELS_PATH } from "./models.ts";
import type { DeviceChoice } from "./view.ts";

export type LiveDevice = "webgpu" | "wasm";

/** WebGPU only on real hardware, unless it is asked for: a software adapter is a hundred times slower than wasm. */
export async function pickDevice(choice: DeviceChoice): Promise<LiveDevice> {
  if (choice === "wasm") return "wasm";
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" }).catch(() => null);
  if (choice === "auto") return adapter && !adapter.info?.isFallbackAdapter ? "webgpu" : "wasm";
  if (!adapter) throw new Error("This browser offers no WebGPU adapter. Choose wasm under Settings.");
  return "webgpu";
}

/** One model in one worker. The runtime cannot recover from a failure, so a worker is never reused after one. */
export class ModelWorker {
  private readonly worker = new Worker(new URL("../../workers/model.worker.ts", import.meta.url), { type: "module" });
  private readonly session = wrap<LiveSession>(this.worker);
  private readonly waiting = new Set<(error: Error) => void>();
  private ended?: Error;
  loaded?: { threads: number; vocabulary: Vocabulary };

  constructor(
    readonly card: ModelCard,
    readonly device: LiveDevice,
  ) {
    this.worker.addEventListener("error", (event) => this.end(event.message || "the model's worker could not start"));
  }

  /** Comlink would wait for ever on a worker that has gone, so every call goes through here. */
  call<T>(work: (session: Remote<LiveSession>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.ended) return reject(this.ended);
      this.waiting.add(reject);
      work(this.session)
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  async load(report: (progress: ByteProgress) => void) {
    this.loaded ??= await this.call((session) => session.load(MODELS_PATH, this.card, this.device, proxy(report)));
    return this.loaded;
  }

  end(reason = "the worker was closed"): void {
    this.ended = new Error(reason);
    this.worker.terminate();
    for (const reject of this.waiting) reject(this.ended);
  }
}
