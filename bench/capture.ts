// `thermoscope capture` as a whole command, beside PyTorch and node-llama-cpp on the same job.
import { join } from "node:path";
import { sum } from "d3";
import { LIVE_MODEL } from "../src/models/card.ts";
import { prepareModel } from "../src/models/node/prepare.ts";
import { loadTokenizer } from "../src/models/runtime/engine.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { loadSummaries } from "../src/study/summaries.ts";
import { fetchCheckpoint, pythonFor, runLlamaCpp } from "./peers.ts";
import { type BenchOptions, inScratch, PROMPTS, promptTexts, rate, thermoscope, timed, times } from "./support.ts";

const LENGTH = 150;
const PEER_ROWS = 48;

/** Runs one capture of the project's prompts, prints its speed, and gives that. */
export async function timeCapture(name: string, model: string, flags: (string | number)[]): Promise<number> {
  await prepareModel(model);
  return inScratch(async (folder) => {
    const out = join(folder, "study");
    const args = ["--model", model, "--prompts", PROMPTS, "--out", out, ...flags.map(String)];
    const { seconds, gigabytes } = thermoscope("capture", ...args);
    const tokens = sum(await loadSummaries(await openStudyFolder(out)), ({ positions }) => positions);
    return rate(name, { tokens, seconds }, `, peak ${gigabytes.toFixed(1)} GB`);
  });
}

async function compare(model: string, limit: number, options: BenchOptions): Promise<void> {
  console.log(`${model}, ${limit} prompts × 3 × ${LENGTH} tokens`);
  const own = await timeCapture("Thermoscope", model, ["--limit", limit, "--max-new-tokens", LENGTH]);

  const args = [await fetchCheckpoint(model), PROMPTS, `${limit}`, `${LENGTH}`];
  const { seconds, stdout } = timed(pythonFor(options), "bench/pytorch_generate.py", ...args);
  const pytorch = rate("PyTorch", { tokens: Number(stdout), seconds });

  const tokenizer = await loadTokenizer((await prepareModel(model)).path);
  const contexts = promptTexts()
    .slice(0, limit)
    .map((text) => tokenizer.encodePrompt(text));
  const llama = rate("node-llama-cpp at Q8_0", (await runLlamaCpp(model, contexts, LENGTH, PEER_ROWS)).whole);
  console.log(`Thermoscope is ${times(own / Math.max(pytorch, llama))} as fast as the faster peer.`);
}

export default async function capture(options: BenchOptions): Promise<void> {
  await compare(LIVE_MODEL, 32, options);
  await compare("HuggingFaceTB/SmolLM2-360M-Instruct", 16, options);
  if (options.large) await compare("HuggingFaceTB/SmolLM2-1.7B-Instruct", 16, options);
}
