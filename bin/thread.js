// A worker thread cannot start from a TypeScript file, so it starts here.
import { workerData } from "node:worker_threads";
import { runSource } from "./load.js";

await runSource(workerData.module);
