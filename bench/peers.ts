// Installs what the peers need, once, into the tests' cache.
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { downloadCheckpoint } from "../src/models/node/download-checkpoint.ts";
import { TEST_CACHE } from "../test/support/paths.ts";
import { type BenchOptions, timed } from "./support.ts";

const LLAMA_CPP = join(TEST_CACHE, "llama-cpp");
export const LLAMA_SERVER = join(LLAMA_CPP, "bin", "llama-server");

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
