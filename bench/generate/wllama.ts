// Live's job in wllama, which is llama.cpp compiled to wasm.
import { LogLevel, Wllama } from "@wllama/wllama/esm/index.js";
import binary from "@wllama/wllama/esm/wasm/wllama.wasm?url";
import { PAPER_TEMPERATURES } from "../../src/trace/trace.ts";
import { JOB_SEED, LENGTH } from "./jobs.ts";

/** The three temperatures run as one batch. It keeps its top-k of 40 and records no logits, both of which favour it. */
export async function wllama(file: string, prompts: string[]) {
  const peer = new Wllama({ default: binary }, { suppressNativeLog: true });
  await peer.loadModel([await (await fetch(file)).blob()], {
    n_threads: Math.min(4, navigator.hardwareConcurrency),
    n_gpu_layers: 0,
    n_parallel: PAPER_TEMPERATURES.length,
    n_ctx: 1024,
    log_level: LogLevel.ERROR,
  });
  async function run(content: string, max_tokens: number): Promise<number> {
    const replies = PAPER_TEMPERATURES.map((temperature) =>
      peer.createChatCompletion({ messages: [{ role: "user", content }], temperature, max_tokens, seed: JOB_SEED }),
    );
    return (await Promise.all(replies)).reduce((sum, { usage }) => sum + usage.completion_tokens, 0);
  }
  await run("Hello", 5);
  const start = performance.now();
  let tokens = 0;
  for (const prompt of prompts) tokens += await run(prompt, LENGTH);
  return { tokens, seconds: (performance.now() - start) / 1000 };
}
