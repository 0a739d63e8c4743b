import { on } from "node:events";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { Study } from "../../reader.ts";
import { tabulateTokens } from "../../token-table.ts";
import { folderStore } from "./folder.ts";

const { folder, manifest, scope, form } = workerData;
const study = new Study(folderStore(folder), manifest);
const port = parentPort as MessagePort;
for await (const [prompts] of on(port, "message")) port.postMessage(await tabulateTokens(study, prompts, scope, form));
