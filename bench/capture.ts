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

/** At three temperatures these make one full batch, of 48 traces. */
const PROMPT_COUNT = 16;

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

async function compare(model: string, length: number, options: BenchOptions): Promise<void> {
  console.log(`${model}, ${PROMPT_COUNT} prompts × 3 × ${length} tokens`);
  const own = await timeCapture("Thermoscope", model, ["--limit", PROMPT_COUNT, "--max-new-tokens", length]);

  const args = [await fetchCheckpoint(model), PROMPTS, `${PROMPT_COUNT}`, `${length}`];
  const { seconds, stdout } = timed(pythonFor(options), "bench/pytorch_generate.py", ...args);
  const pytorch = rate("PyTorch", { tokens: Number(stdout), seconds });

  const tokenizer = await loadTokenizer((await prepareModel(model)).path);
  const contexts = promptTexts()
    .slice(0, PROMPT_COUNT)
    .map((text) => tokenizer.encodePrompt(text));
  const llama = rate("node-llama-cpp at Q8_0", (await runLlamaCpp(model, contexts, length, 3 * PROMPT_COUNT)).whole);
  console.log(`Thermoscope is ${times(own / Math.max(pytorch, llama))} as fast as the faster peer.`);
}

export default async function capture(options: BenchOptions): Promise<void> {
  await compare(LIVE_MODEL, 150, options);
  await compare("HuggingFaceTB/SmolLM2-360M-Instruct", 100, options);
  if (options.large) await compare("HuggingFaceTB/SmolLM2-1.7B-Instruct", 100, options);
}
