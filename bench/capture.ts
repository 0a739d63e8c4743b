// Times `thermoscope capture` as a whole command, and PyTorch on the same job. See docs/performance.md.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openStudy } from "../src/server/study-folder.ts";

const { values } = parseArgs({
  options: {
    model: { type: "string", default: "HuggingFaceTB/SmolLM2-135M-Instruct" },
    limit: { type: "string", default: "48" },
    /** A Python that has torch and transformers. Without one, only Thermoscope is timed. */
    python: { type: "string" },
  },
});
const PROMPTS = "prompts/prompts.jsonl";
const CLI = "bin/thermoscope.js";
const PRINT_PEAK = "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";

function timed(command: string, args: string[]): { seconds: number; lastLine: string } {
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(command, args, { encoding: "utf8" });
  if (status !== 0) throw error ?? new Error(stderr);
  return { seconds: (performance.now() - start) / 1000, lastLine: stdout.trim().split("\n").at(-1) ?? "" };
}

function report(name: string, tokens: number, seconds: number, note = ""): number {
  console.log(`${name}: ${tokens} tokens in ${seconds.toFixed(1)} s, ${(tokens / seconds).toFixed(1)} tokens/s${note}`);
  return tokens / seconds;
}

console.log(
  `${values.model}, ${values.limit} prompts × 3 × 300 tokens, ${availableParallelism()} cores of ${cpus()[0].model}`,
);
timed(process.execPath, [CLI, "model", values.model]);
const folder = mkdtempSync(join(tmpdir(), "thermoscope-bench-"));
try {
  const out = join(folder, "study");
  const job = ["--model", values.model, "--prompts", PROMPTS, "--limit", values.limit, "--out", out];
  const { seconds, lastLine } = timed(process.execPath, ["--import", PRINT_PEAK, CLI, "capture", ...job]);
  const tokens = (await (await openStudy(out)).summaries()).reduce((sum, trace) => sum + trace.positions, 0);
  const ours = report(
    "Thermoscope, whole command",
    tokens,
    seconds,
    `, peak ${((Number(lastLine) * 1024) / 1e9).toFixed(1)} GB`,
  );

  if (values.python) {
    const script = ["bench/pytorch_generate.py", values.model, PROMPTS];
    // A first, tiny run leaves the download out of the timing, as `model` did above.
    timed(values.python, [...script, "1", "1"]);
    const peer = timed(values.python, [...script, values.limit, "300"]);
    const inner: { tokens: number; seconds: number } = JSON.parse(peer.lastLine);
    const whole = report("PyTorch, whole command", inner.tokens, peer.seconds);
    const alone = report("PyTorch, generate() alone", inner.tokens, inner.seconds);
    console.log(
      `Thermoscope is ${(ours / whole).toFixed(2)}× the whole command, and ${(ours / alone).toFixed(2)}× generate() alone.`,
    );
  }
} finally {
  rmSync(folder, { recursive: true });
}
