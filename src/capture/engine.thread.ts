import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { EngineMessage, EngineOrder } from "./engine-threads.ts";
import { startEngine } from "./engine-work.ts";

const { work, nextShare, stop }: EngineOrder = workerData.order;
const post = (message: EngineMessage) => (parentPort as MessagePort).postMessage(message);

/** A share is taken only when there is room for it, so a faster core takes more of them. */
function* takeShares() {
  for (let i = Atomics.add(nextShare, 0, 1); i < work.shares.length; i = Atomics.add(nextShare, 0, 1)) yield i;
}

const turns = await startEngine(work, takeShares());
post("ready");
for await (const turn of turns) {
  post(turn);
  if (Atomics.load(stop, 0)) break;
}
