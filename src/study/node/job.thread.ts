import { on } from "node:events";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { Study } from "../reader.ts";
import { JOBS, type JobName } from "./jobs.ts";
import type { Order, Part } from "./threads.ts";

const port = parentPort as MessagePort;

async function serveParts<Name extends JobName>({ job, settings, name, manifest }: Order<Name>): Promise<void> {
  for await (const [part] of on(port, "message")) {
    const { prompts, files }: Part = part;
    const study = new Study({ name, read: async (path) => files.get(path) }, { ...manifest, prompts });
    const results = [];
    for await (const result of JOBS[job](study, ...settings)) results.push(result);
    port.postMessage(results);
  }
}

await serveParts(workerData.order);
