import { type Remote, wrap } from "comlink";

/** Gives a worker one job, and ends it when that is done or no longer wanted. */
export function runInWorker<Exposed, Result>(
  worker: Worker,
  signal: AbortSignal,
  job: (remote: Remote<Exposed>) => Promise<Result>,
): Promise<Result> {
  return new Promise<Result>((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.addEventListener("error", (event) => reject(new Error(event.message || "the worker could not start")));
    job(wrap<Exposed>(worker)).then(resolve, reject);
  }).finally(() => worker.terminate());
}

/** The site's address, which a worker does not share. */
export const SITE = new URL(".", document.baseURI).href;
