// Several copies of a model, each in a thread of its own, that share the work of a capture or a scoring.
import { EventEmitter, on, once } from "node:events";
import type { Tokenizer } from "../models/runtime/tokenizer.ts";
import { startThread } from "../util/node/thread.ts";
import { type EngineWork, startEngine } from "./engine-work.ts";
import type { BatchTurn } from "./schedule.ts";

/** What each thread is told. */
export interface EngineOrder {
  work: EngineWork;
  /** Shared by the threads: the index of the first share that none has taken. */
  nextShare: Int32Array;
  /** Shared too: set to 1 when the threads are to stop after their present turn. */
  stop: Int32Array;
}

/** A thread says `ready` once its model has passed the self-check, and then posts its turns. */
export type EngineMessage = "ready" | BatchTurn;

const sharedInteger = () => new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

/** Resolves once an engine is ready, to the turns of all in the order in which they come. A lone engine needs no thread. */
export async function startEngines(work: EngineWork, tokenizer: Tokenizer): Promise<AsyncGenerator<BatchTurn>> {
  const { engines } = work.batches;
  if (engines === 1) return startEngine(work, work.shares.keys(), tokenizer);
  const order: EngineOrder = { work, nextShare: sharedInteger(), stop: sharedInteger() };
  const events = new EventEmitter();
  const messages = on(events, "message", { close: ["end"] });
  let failure: unknown;
  const module = new URL("engine.thread.ts", import.meta.url);
  const threads = Array.from({ length: engines }, () => startThread(module, order));
  const exits = threads.map((thread) => {
    thread.on("message", (message) => events.emit("message", message));
    thread.on("error", (error) => {
      failure ??= error;
      Atomics.store(order.stop, 0, 1);
    });
    return new Promise((resolve) => thread.on("exit", resolve));
  });
  const ended = Promise.all(exits).then(() => events.emit("end"));

  /** Asks the threads to stop and waits for them, since ONNX Runtime aborts the process if one ends in the middle of a run. */
  function stopThreads() {
    Atomics.store(order.stop, 0, 1);
    for (const thread of threads) thread.ref();
    return ended;
  }

  async function* readTurns(): AsyncGenerator<BatchTurn> {
    process.off("beforeExit", stopThreads);
    for (const thread of threads) thread.ref();
    try {
      for await (const [message] of messages as AsyncIterable<[EngineMessage]>) if (message !== "ready") yield message;
      if (failure) throw failure;
    } finally {
      await stopThreads();
    }
  }

  await Promise.race([once(events, "message"), ended.then(() => failure && Promise.reject(failure))]);
  // If the caller fails before it reads a turn, the threads are stopped once the process has nothing else to do.
  for (const thread of threads) thread.unref();
  process.once("beforeExit", stopThreads);
  return readTurns();
}
