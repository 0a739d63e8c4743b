import { parentPort, workerData } from "node:worker_threads";
import { Study } from "../../reader.ts";
import { computeSummaries } from "../../summaries.ts";
import { folderStore } from "./folder.ts";

const { folder, manifest, variant, diagnostics } = workerData;
parentPort?.postMessage(await computeSummaries(new Study(folderStore(folder), manifest), variant, { diagnostics }));
