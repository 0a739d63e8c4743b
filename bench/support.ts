import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sum } from "d3";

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
  // On Linux a child starts with its parent's peak, so a shell, which forks, stands between them.
  const run = timed(
    "sh",
    "-c",
    '"$@"; exit',
    "sh",
    process.execPath,
    "--import",
    PRINT_PEAK,
    "bin/thermoscope.js",
    ...args,
  );
  return { ...run, gigabytes: (Number(run.stderr.split("\n").at(-1)) * 1024) / 1e9 };
}

export async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "thermoscope-bench-"));
  return work(folder).finally(() => rmSync(folder, { recursive: true }));
}

export interface BenchOptions {
  large?: boolean;
  python?: string;
}

export interface Work {
  tokens: number;
  seconds: number;
}

/** Prints a job's speed, and gives it. */
export function rate(name: string, { tokens, seconds }: Work, note = ""): number {
  console.log(`${name}: ${tokens} tokens in ${seconds.toFixed(1)} s, ${(tokens / seconds).toFixed(1)} tokens/s${note}`);
  return tokens / seconds;
}

export function total(parts: Work[]): Work {
  return { tokens: sum(parts, ({ tokens }) => tokens), seconds: sum(parts, ({ seconds }) => seconds) };
}

export const times = (ratio: number) => `${ratio.toFixed(2)}×`;
export const onTop = (ratio: number) => `${(100 * (ratio - 1)).toFixed(1)}% on top`;
