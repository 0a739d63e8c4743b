import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** Downloads and prepared models of the tests, apart from the user's own. */
export const TEST_CACHE = join(ROOT, ".cache");
/** SmolLM2-135M-Instruct as the Hub has it. `test/setup.ts` fetches it. */
export const CHECKPOINT = join(TEST_CACHE, "SmolLM2-135M-Instruct");
/** GPT-2 as the Hub has it, fetched likewise. */
export const GPT2_CHECKPOINT = join(TEST_CACHE, "gpt2");
/** A checkpoint of each family, from `test/reference/tiny_families.py`. */
export const TINY_FAMILIES = join(ROOT, "test/fixtures/families");
/** The first 24 tokens of real traces, in format version 1. Never remake it: later releases must open it as it is. */
export const FIXTURE_STUDY = join(ROOT, "test/fixtures/study-v1");

const root = mkdtempSync(join(tmpdir(), "thermoscope-test-"));
export const removeScratch = () => rmSync(root, { recursive: true, force: true });
process.on("exit", removeScratch);

/** A new, empty folder. */
export const scratch = () => mkdtempSync(join(root, "t"));

/** A new file that holds `content`. */
export function scratchFile(content: string): string {
  const path = join(scratch(), "traces.jsonl");
  writeFileSync(path, content);
  return path;
}

/** A copy of the fixture study, which a test may change. */
export function copyFixtureStudy(): string {
  const study = join(scratch(), "study");
  cpSync(FIXTURE_STUDY, study, { recursive: true });
  return study;
}
