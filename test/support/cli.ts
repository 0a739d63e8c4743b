import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { shortHash } from "../../src/util/hash.ts";
import { ROOT } from "./paths.ts";

export function startCli(args: string[], env = {}, cwd?: string) {
  const child = spawn(process.execPath, [join(ROOT, "bin/thermoscope.js"), ...args], {
    cwd,
    env: { ...process.env, ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const done = once(child, "close").then(([code]) => ({ code, ...output }));
  return { child, output, done };
}

export const cli = (args: string[], env = {}) => startCli(args, env).done;

/** Runs a command that must succeed, and gives what it printed. */
export async function run(args: string[], env = {}, cwd?: string): Promise<string> {
  const { code, stdout, stderr } = await startCli(args, env, cwd).done;
  if (code !== 0) throw new Error(`thermoscope ${args.join(" ")} exited with ${code}: ${stderr}`);
  return stdout;
}

/** `thermoscope serve` on a free port. */
export async function serve(args: string[] = [], env = {}, cwd?: string) {
  const { child, output, done } = startCli(["serve", ...args, "--port", "0"], env, cwd);
  await Promise.race([once(child.stdout, "data"), done]);
  if (!output.stdout) throw new Error(output.stderr);
  return { url: output.stdout.trim(), stop: () => child.kill() };
}

/** A hash of every file under a folder. */
export function contentsOf(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
  return Object.fromEntries(files.map((path) => [path, shortHash(readFileSync(join(folder, path)))]));
}

export const parseLines = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
