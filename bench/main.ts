// Runs the benchmarks, each beside its peer. docs/performance.md has the method and the current figures.
import { execFileSync } from "node:child_process";
import { Argument, Command } from "commander";
import { describeMachine } from "./machine.ts";
import type { BenchOptions } from "./support.ts";

process.env.ORT_DISABLE_TELEMETRY = "1";

const NAMES = ["live", "node", "webgpu", "capture", "samplers", "score", "features", "pages", "import", "scale"];

await new Command("npm run bench --")
  .addArgument(new Argument("[name...]", "default: all").choices(NAMES))
  .option("--large", "add 30 runs of Live, 1.7B in Live and in capture, and an import of ten times the paper's size")
  .option("--python <path>", "one that has torch, transformers, numpy and scipy (default: made in .cache)")
  .action(async (names: string[], options: BenchOptions) => {
    if (names.length === 1) {
      console.log(`\n# ${names[0]}: ${describeMachine()}`);
      return (await import(`./${names[0]}.ts`)).default(options);
    }
    // Each gets a process of its own, so that none inherits another's heap or compiled code.
    const flags = [...(options.large ? ["--large"] : []), ...(options.python ? ["--python", options.python] : [])];
    for (const name of names.length > 0 ? names : NAMES) {
      execFileSync(process.execPath, [...process.execArgv, process.argv[1], name, ...flags], { stdio: "inherit" });
    }
  })
  .parseAsync();
