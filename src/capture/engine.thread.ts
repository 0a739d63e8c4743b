import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { EngineMessage, EngineOrder } from "./engine-threads.ts";
import { loadLocalModel } from "./local-model.ts";
import { writeTraces } from "./schedule.ts";

const { model, batches, prompts, nextPrompt, stop }: EngineOrder = workerData.order;
const post = (message: EngineMessage) => (parentPort as MessagePort).postMessage(message);

/** A prompt is taken only when a row is free for it, so a faster core takes more of them. */
function* takeJobs() {
  for (let i = Atomics.add(nextPrompt, 0, 1); i < prompts.length; i = Atomics.add(nextPrompt, 0, 1)) yield* prompts[i];
}

const engine = await loadLocalModel(model, batches);
post("ready");
for await (const turn of writeTraces(engine, takeJobs(), batches.rows)) {
  post(turn);
  if (Atomics.load(stop, 0)) break;
}
await engine.dispose();
