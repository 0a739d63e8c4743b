import { proxy, type Remote, wrap } from "comlink";
import type { ModelSource } from "../../../models/card.ts";
import type { LiveDevice, LiveSession } from "../../../models/runtime/live-session.ts";
import type { ByteProgress } from "../../../util/progress.ts";
import { watchLife } from "../../../util/worker-life.ts";

const crash = (reason: string) => Object.assign(new Error(reason), { name: "WorkerCrashed" });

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
      this.end(crash(event.message || "its script could not be loaded"));
    });
    watchLife(this.session, () => this.end(crash("it ended without a word")));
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
    this.session.watchForLoss().catch((error) => this.end(error));
    return loaded;
  }

  end(cause = new Error("the worker was closed")): void {
    this.ended ??= cause;
    this.worker.terminate();
    for (const reject of this.waiting) reject(this.ended);
  }
}
