// The bundled study ten times over, beside itself.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { FEATURES_VERSION } from "../src/metrics/features.ts";
import { BUNDLED_STUDY } from "../src/site/site-studies.ts";
import { RANKINGS_FILE } from "../src/study/manifest.ts";
import { rankingsCsv, studyRankings } from "../src/study/rankings.ts";
import { createFolder, openStudyFolder } from "../src/study/stores/node/folder.ts";
import { loadSummaries } from "../src/study/summaries.ts";
import { StudyWriter } from "../src/study/writer.ts";
import { utf8 } from "../src/util/strings.ts";
import { TEST_CACHE } from "../test/support/paths.ts";
import { startApp } from "./browser.ts";
import { timeInteractions } from "./interactions.ts";
import { thermoscope } from "./support.ts";

const SUFFIXES = ["", ..."bcdefghij"];

async function repeatStudy(out: string): Promise<void> {
  const study = await openStudyFolder(BUNDLED_STUDY);
  const rankings = await studyRankings(study, await loadSummaries(study));
  await createFolder(out, async (store) => {
    const writer = new StudyWriter(store, { ...study.manifest, prompts: [] });
    for (const suffix of SUFFIXES) {
      for (const prompt of study.manifest.prompts) {
        const id = prompt.id + suffix;
        const traces = await study.traces(prompt);
        await writer.add(
          { ...prompt, id },
          traces.map((trace) => ({ ...trace, id: trace.id + suffix, promptId: id })),
        );
      }
    }
    const rows = SUFFIXES.flatMap((suffix) =>
      rankings.map((row) => ({ ...row, prompt_id: row.prompt_id + suffix, trace_id: row.trace_id + suffix })),
    );
    await store.write(RANKINGS_FILE, utf8(rankingsCsv(rows)));
    await writer.setVocabulary(await study.vocabulary());
    await writer.finish();
  });
}

export default async function scale(): Promise<void> {
  const large = join(TEST_CACHE, `study-5000-${FEATURES_VERSION}`);
  if (!existsSync(large)) await repeatStudy(large);
  for (const [name, folder] of Object.entries({ 500: BUNDLED_STUDY, "5,000": large })) {
    const { seconds, gigabytes } = thermoscope("analyze", folder, "--recompute");
    console.log(`analyze --recompute, ${name} prompts: ${seconds.toFixed(1)} s, peak ${gigabytes.toFixed(2)} GB`);
  }
  const app = await startApp([large]);
  await timeInteractions(app).finally(app.close);
}
