import { once } from "node:events";
import { join } from "node:path";
import { traceLine } from "../importers/trace-jsonl/write.ts";
import { failureNote } from "../study/caveats.ts";
import { RATER_FILES } from "../study/manifest.ts";
import { openStudyFolder } from "../study/stores/node/folder.ts";

export async function exportStudy(folder: string): Promise<void> {
  const study = await openStudyFolder(folder);
  const { failed } = study.manifest;
  if (failed) console.error(`${failureNote(failed)} The export does not record this.`);
  for (const name of RATER_FILES) {
    if (await study.source.read(name))
      console.error(`The export leaves out ${join(folder, name)}; import it beside the traces.`);
  }
  const vocabulary = await study.vocabulary();
  for (const prompt of study.manifest.prompts) {
    for (const trace of await study.traces(prompt)) {
      if (!process.stdout.write(traceLine(prompt, trace, vocabulary))) await once(process.stdout, "drain");
    }
  }
}
