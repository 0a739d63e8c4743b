// Every feature and correlation of the bundled study, beside the NumPy reference, and the table of its tokens.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Analysis } from "../src/analysis/analysis.ts";
import { buildReport } from "../src/analysis/report.ts";
import { summarize } from "../src/metrics/summary.ts";
import { BUNDLED_STUDY } from "../src/site/site-studies.ts";
import { MANIFEST_FILE, RANKINGS_FILE } from "../src/study/manifest.ts";
import { studyRankings } from "../src/study/rankings.ts";
import { openStudyFolder } from "../src/study/stores/node/folder.ts";
import { loadSummaries } from "../src/study/summaries.ts";
import type { Trace } from "../src/trace/trace.ts";
import { pythonFor } from "./peers.ts";
import { type BenchOptions, inScratch, thermoscope, timed, times } from "./support.ts";

async function inMemory() {
  const study = await openStudyFolder(BUNDLED_STUDY);
  const { prompts } = study.manifest;
  const rankings = await studyRankings(study, await loadSummaries(study));
  const traces: Trace[][] = [];
  for (const prompt of prompts) traces.push(await study.traces(prompt));
  const start = performance.now();
  const summaries = traces.flatMap((own) => summarize(own, { scope: "head" }));
  const features = (performance.now() - start) / 1000;
  const input = { prompts: prompts.map(({ id }) => id), variant: "head", rankings };
  buildReport(new Analysis({ ...input, summaries: new Map([["head", summaries]]) }), summaries);
  return { features, all: (performance.now() - start) / 1000 };
}

/** Half of the study is exported too, to show whether the peak of memory depends on its size. */
async function timeTokenTables(folder: string): Promise<void> {
  const { manifest } = await openStudyFolder(BUNDLED_STUDY);
  const half = join(folder, "half");
  cpSync(BUNDLED_STUDY, half, { recursive: true });
  const prompts = manifest.prompts.filter((_, i) => i % 2 === 0);
  writeFileSync(join(half, MANIFEST_FILE), JSON.stringify({ ...manifest, prompts }));
  for (const format of ["parquet", "csv"]) {
    const [ofWhole, ofHalf] = [BUNDLED_STUDY, half].map((study) => {
      const { seconds, gigabytes } = thermoscope("export", study, "--tokens", join(folder, `tokens.${format}`));
      return `${seconds.toFixed(1)} s and ${gigabytes.toFixed(2)} GB`;
    });
    console.log(`export --tokens, as .${format}: ${ofWhole}; for half of the prompts, ${ofHalf}`);
  }
}

export default async function features(options: BenchOptions): Promise<void> {
  // The first command after an install or an edit compiles the sources.
  const [first, later] = [1, 2].map(() => thermoscope("--help").seconds);
  console.log(`--help: ${first.toFixed(2)} s, and again ${later.toFixed(2)} s`);
  const whole = thermoscope("analyze", BUNDLED_STUDY, "--recompute").seconds;
  const stored = thermoscope("analyze", BUNDLED_STUDY).seconds;
  const own = await inMemory();
  console.log(
    `In memory: ${own.features.toFixed(2)} s; ${own.all.toFixed(2)} s with every correlation and its bootstrap`,
  );
  console.log(`analyze: ${whole.toFixed(2)} s with --recompute, and ${stored.toFixed(2)} s without`);
  const [alone, ranked] = await inScratch(async (folder) => {
    const dump = join(folder, "traces.jsonl");
    timed("sh", "-c", '"$0" bin/thermoscope.js export "$1" > "$2"', process.execPath, BUNDLED_STUDY, dump);
    return [[], [join(BUNDLED_STUDY, RANKINGS_FILE)]].map((rankings) => {
      const { stderr } = timed(pythonFor(options), "test/reference/analysis.py", dump, ...rankings);
      return Number(/in memory: ([\d.]+) s/.exec(stderr)?.[1]);
    });
  });
  console.log(`NumPy, in memory: ${alone} s; ${ranked} s with every correlation, but no bootstrap`);
  console.log(
    `The features are ${times(alone / own.features)} as fast, and the whole command ${times(ranked / whole)}.`,
  );
  await inScratch(timeTokenTables);
}
