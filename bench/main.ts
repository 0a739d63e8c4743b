// Runs the benchmarks, each beside its peer. docs/performance.md has the method and the current figures.
import { availableParallelism, cpus } from "node:os";
import { Argument, Command } from "commander";
import type { BenchOptions } from "./support.ts";

process.env.ORT_DISABLE_TELEMETRY = "1";

const NAMES = ["live", "node", "webgpu", "capture", "features", "pages", "import", "scale"];

await new Command("npm run bench --")
  .addArgument(new Argument("[name...]", "default: all").choices(NAMES))
  .option("--large", "add 30 runs of Live, a capture of 1.7B, and an import of ten times the paper's size")
  .option("--python <path>", "one that has torch, transformers, numpy and scipy (default: made in .cache)")
  .action(async (names: string[], options: BenchOptions) => {
    console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}`);
    for (const name of names.length > 0 ? names : NAMES) {
      console.log(`\n# ${name}`);
      await (await import(`./${name}.ts`)).default(options);
    }
  })
  .parseAsync();
