// `thermoscope capture` as a whole command, beside PyTorch and llama-server on the same job.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "d3";
import pMap from "p-map";
import { connect } from "../src/capture/servers/client.ts";
import { PLAIN } from "../src/capture/servers/llama-cpp.ts";
import { LIVE_MODEL } from "../src/models/card.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { loadTokenizer } from "../src/models/runtime/engine.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { loadSummaries } from "../src/study/summaries.ts";
import { headSizeFor, PAPER_TEMPERATURES } from "../src/trace/trace.ts";
import { freePort } from "../test/support/ports.ts";
import { convertToGguf, fetchCheckpoint, LLAMA_SERVER, pythonFor } from "./peers.ts";
import {
  type BenchOptions,
  inScratch,
  PROMPTS,
  promptTexts,
  rate,
  thermoscope,
  timed,
  times,
  type Work,
} from "./support.ts";

const SLOTS = 48;

/** One batch of requests that fills every slot: a third of the job for 135M, since it is slow. Its start is not timed. */
async function llamaServer(gguf: string, contexts: number[][], length: number): Promise<Work> {
  const url = `http://127.0.0.1:${await freePort()}`;
  const flags = ["--port", new URL(url).port, "-np", SLOTS, "-c", SLOTS * 512, "-t", availableParallelism()];
  const server = spawn(LLAMA_SERVER, ["-m", gguf, "--host", "127.0.0.1", ...flags.map(String)], { stdio: "ignore" });
  const ended = once(server, "close");
  try {
    while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
      if (server.exitCode !== null) throw new Error("llama-server did not start");
      await sleep(200);
    }
    const ask = connect({ url, retries: 0 });
    const requests = contexts.flatMap((prompt) =>
      PAPER_TEMPERATURES.map((temperature) => ({
        ...PLAIN,
        prompt,
        temperature,
        n_probs: headSizeFor(temperature),
        n_predict: length,
      })),
    );
    const start = performance.now();
    const replies = await pMap(requests, (body) => ask("/completion", body), { concurrency: SLOTS });
    return {
      tokens: sum(replies, (reply) => Object(reply).tokens_predicted),
      seconds: (performance.now() - start) / 1000,
    };
  } finally {
    server.kill();
    await ended;
  }
}

async function compare(model: string, limit: number, options: BenchOptions): Promise<void> {
  console.log(`${model}, ${limit} prompts × 3 × 300 tokens`);
  const { path } = await prepareModel(model);
  const own = await inScratch(async (folder) => {
    const out = join(folder, "study");
    const { seconds, gigabytes } = thermoscope(
      "capture",
      "--model",
      model,
      "--prompts",
      PROMPTS,
      "--limit",
      `${limit}`,
      "--out",
      out,
    );
    const tokens = sum(await loadSummaries(await openStudyFolder(out)), ({ positions }) => positions);
    return rate("Thermoscope", { tokens, seconds }, `, peak ${gigabytes.toFixed(1)} GB`);
  });
  const checkpoint = await fetchCheckpoint(model);
  const { seconds, stdout } = timed(
    pythonFor(options),
    "bench/pytorch_generate.py",
    checkpoint,
    PROMPTS,
    `${limit}`,
    "300",
  );
  const pytorch = rate("PyTorch", { tokens: Number(stdout), seconds });
  const tokenizer = await loadTokenizer(path);
  const contexts = promptTexts()
    .slice(0, SLOTS / 3)
    .map((text) => tokenizer.encodePrompt(text));
  // A request may take five minutes, and 1.7B would need more.
  const llama = rate(
    "llama-server",
    await llamaServer(await convertToGguf(checkpoint), contexts, model === LIVE_MODEL ? 300 : 50),
  );
  console.log(`Thermoscope is ${times(own / Math.max(pytorch, llama))} the faster of them.`);
}

export default async function capture(options: BenchOptions): Promise<void> {
  await compare(LIVE_MODEL, 48, options);
  if (options.large) await compare("HuggingFaceTB/SmolLM2-1.7B-Instruct", 16, options);
}
