import { proxy, type Remote, wrap } from "comlink";
import type { ModelSource } from "../../../models/card.ts";
import type { LiveDevice, LiveSession } from "../../../models/runtime/live-session.ts";
import type { ByteProgress } from "../../../util/progress.ts";

/** One model in one worker. The runtime cannot recover from a failure, so a worker is never reused after one. */
export class ModelWorker {
  private readonly worker = new Worker(new URL("../../../../workers/model.worker.ts", import.meta.url), {
    type: "module",
  });
  private readonly session = wrap<LiveSession>(this.worker);
  private readonly waiting = new Set<(error: unknown) => void>();
  private queue: Promise<unknown> = Promise.resolve();
  ended?: Error;

  constructor(
    readonly source: ModelSource,
    readonly device: LiveDevice,
  ) {
    this.worker.addEventListener("error", (event) => {
      event.preventDefault();
      this.end("WorkerCrashed", event.message || "its script could not be loaded");
    });
    if (!navigator.locks) return;
    const lock = `thermoscope-worker-${crypto.randomUUID()}`;
    this.session
      .hold(lock)
      .then(() => navigator.locks.request(lock, () => this.end("WorkerCrashed", "it ended without a word")));
  }

  /** Calls run one at a time. Comlink would wait for ever on a worker that has gone, so every one goes through here. */
  call<T>(work: (session: Remote<LiveSession>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.ended) return reject(this.ended);
      this.waiting.add(reject);
      this.queue = this.queue
        .then(() => work(this.session))
        .then(resolve, (error) => {
          reject(error);
          // Whoever asked may have stopped listening, but the runtime is broken all the same.
          if (error?.name !== "Refusal") this.end();
        })
        .finally(() => this.waiting.delete(reject));
    });
  }

  async load(report: (progress: ByteProgress) => void) {
    const loaded = await this.call((session) => session.load(this.source, this.device, proxy(report)));
    this.session.lost().then((reason) => this.end("DeviceLost", reason || "the browser took it away"));
    return loaded;
  }

  end(name = "Closed", reason = "the worker was closed"): void {
    this.ended ??= Object.assign(new Error(reason), { name });
    this.worker.terminate();
    for (const reject of this.waiting) reject(this.ended);
  }
}
