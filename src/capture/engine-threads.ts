// Several copies of a model, each in a thread of its own, that share a capture's prompts.
import { EventEmitter, on, once } from "node:events";
import { groups } from "d3-array";
import { startThread } from "../util/node/thread.ts";
import type { Batches } from "./batches.ts";
import type { LocalModel } from "./local-model.ts";
import type { BatchTurn } from "./schedule.ts";
import type { Job } from "./source.ts";

/** What each thread is told. */
export interface EngineOrder {
  model: LocalModel;
  batches: Batches;
  /** Each prompt's jobs. One engine takes them all, so that the prompt is read once. */
  prompts: Job[][];
  /** Shared by the threads: the index of the first prompt that none has taken. */
  nextPrompt: Int32Array;
  /** Shared too: set to 1 when the threads are to stop after their present turn. */
  stop: Int32Array;
}

/** A thread says `ready` once its model has passed the self-check, and then posts its turns. */
export type EngineMessage = "ready" | BatchTurn;

const sharedInteger = () => new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

/** Resolves once an engine is ready, to the turns of all in the order in which they come. */
export async function startEngines(model: LocalModel, jobs: Job[], batches: Batches) {
  const prompts = groups(jobs, ({ context }) => context).map(([, own]) => own);
  const order: EngineOrder = { model, batches, prompts, nextPrompt: sharedInteger(), stop: sharedInteger() };
  const events = new EventEmitter();
  const messages = on(events, "message", { close: ["end"] });
  let failure: unknown;
  const module = new URL("engine.thread.ts", import.meta.url);
  const threads = Array.from({ length: batches.engines }, () => startThread(module, order));
  const exits = threads.map((thread) => {
    thread.on("message", (message) => events.emit("message", message));
    thread.on("error", (error) => {
      failure ??= error;
      Atomics.store(order.stop, 0, 1);
    });
    return new Promise((resolve) => thread.on("exit", resolve));
  });
  const ended = Promise.all(exits).then(() => events.emit("end"));

  // Threads are asked to stop, and never terminated, since ONNX Runtime may be in the middle of a run.
  async function* readTurns(): AsyncGenerator<BatchTurn> {
    for (const thread of threads) thread.ref();
    try {
      for await (const [message] of messages as AsyncIterable<[EngineMessage]>) if (message !== "ready") yield message;
      if (failure) throw failure;
    } finally {
      Atomics.store(order.stop, 0, 1);
      await ended;
    }
  }

  await Promise.race([once(events, "message"), ended.then(() => failure && Promise.reject(failure))]);
  // If the caller fails before it reads a turn, the threads must not keep the process alive.
  for (const thread of threads) thread.unref();
  return readTurns();
}
