import { Worker } from "node:worker_threads";

/** Runs a source file whose name ends in `.thread.ts`, which finds `order` in its `workerData`. */
export function startThread(module: URL, order: unknown): Worker {
  const workerData = { module: module.href, order };
  return new Worker(new URL("../../../bin/thread.js", import.meta.url), { workerData, execArgv: [] });
}
