// The peers. What they need is installed once, into the tests' cache.
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { downloadCheckpoint } from "../src/models/node/download-checkpoint.ts";
import { PAPER_TEMPERATURES } from "../src/trace/trace.ts";
import { TEST_CACHE } from "../test/support/paths.ts";
import { type BenchOptions, inScratch, timed, type Work } from "./support.ts";

const LLAMA_CPP = join(TEST_CACHE, "llama-cpp");
/** It is no dependency of the project, because with its builds for every GPU it takes 800 MB. */
const NODE_LLAMA_CPP = "node-llama-cpp@3.22.3";

export function pythonFor({ python }: BenchOptions): string {
  if (python) return python;
  const folder = join(TEST_CACHE, "python");
  if (!existsSync(folder)) timed("python3", "-m", "venv", folder);
  timed(join(folder, "bin", "pip"), "install", "--quiet", "torch", "transformers", "numpy", "scipy");
  return join(folder, "bin", "python");
}

async function madeOnce(path: string, make: (partial: string) => unknown): Promise<string> {
  if (existsSync(path)) return path;
  await make(`${path}.partial`);
  renameSync(`${path}.partial`, path);
  return path;
}

export function fetchCheckpoint(model: string): Promise<string> {
  return madeOnce(join(TEST_CACHE, basename(model)), (partial) => {
    mkdirSync(partial, { recursive: true });
    return downloadCheckpoint(model, partial, () => {});
  });
}

/** The checkpoint at Q8_0. */
export function convertToGguf(checkpoint: string): Promise<string> {
  timed(".ci/llama-cpp");
  return madeOnce(`${checkpoint}.gguf`, (partial) =>
    timed(join(LLAMA_CPP, "python", "bin", "python"), "test/reference/to_gguf.py", checkpoint, partial),
  );
}

/** node-llama-cpp at the paper's temperatures, `rows` traces at a time. Gives its whole command, and its writing alone. */
export async function runLlamaCpp(model: string, contexts: number[][], length: number, rows: number) {
  const gguf = await convertToGguf(await fetchCheckpoint(model));
  const folder = await madeOnce(join(TEST_CACHE, NODE_LLAMA_CPP), (partial) =>
    timed("npm", "install", "--prefix", partial, "--ignore-scripts", NODE_LLAMA_CPP),
  );
  const requests = contexts.flatMap((context) => PAPER_TEMPERATURES.map((temperature) => ({ context, temperature })));
  return inScratch(async (scratch) => {
    const job = join(scratch, "job.json");
    writeFileSync(job, JSON.stringify({ requests, length, rows }));
    const { seconds, stdout } = timed(process.execPath, "bench/llama_generate.js", folder, gguf, job);
    const writing: Work = JSON.parse(stdout);
    return { whole: { ...writing, seconds }, writing };
  });
}
