import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const PROMPTS = "prompts/prompts.jsonl";
const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

export const promptTexts = (): string[] =>
  readFileSync(PROMPTS, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).text);

export function timed(command: string, ...args: string[]) {
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(command, args, { encoding: "utf8", maxBuffer: 1e9 });
  if (status !== 0) throw error ?? new Error(stderr);
  return { seconds: (performance.now() - start) / 1000, stdout: stdout.trim(), stderr: stderr.trim() };
}

/** A whole command, with its peak memory. */
export function thermoscope(...args: string[]) {
  const run = timed(process.execPath, "--import", PRINT_PEAK, "bin/thermoscope.js", ...args);
  return { ...run, gigabytes: (Number(run.stderr.split("\n").at(-1)) * 1024) / 1e9 };
}

export async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "thermoscope-bench-"));
  return work(folder).finally(() => rmSync(folder, { recursive: true }));
}
