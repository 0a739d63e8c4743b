import { Worker } from "node:worker_threads";

export const MOST_THREADS = 8;

/** Runs the TypeScript file at the URL `module` in a thread, which gets all this as its `workerData`. */
export const startThread = (workerData: { module: string; [other: string]: unknown }) =>
  new Worker(new URL("../../../../bin/thread.js", import.meta.url), { workerData, execArgv: [] });
