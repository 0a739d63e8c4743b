// Every feature and correlation of the bundled study, beside the NumPy reference.
import { join } from "node:path";
import { Analysis } from "../src/analysis/analysis.ts";
import { buildReport } from "../src/analysis/report.ts";
import { summarize } from "../src/metrics/summary.ts";
import { BUNDLED_STUDY } from "../src/site/site-studies.ts";
import { RANKINGS_FILE } from "../src/study/manifest.ts";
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

export default async function features(options: BenchOptions): Promise<void> {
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
}
