import { parentPort, workerData } from "node:worker_threads";
import { Study } from "../../reader.ts";
import { folderStore } from "./folder.ts";

const { folder, manifest, variant, diagnostics } = workerData;
parentPort?.postMessage(await new Study(folderStore(folder), manifest).computeSummaries(variant, { diagnostics }));
