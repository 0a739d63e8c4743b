import { existsSync } from "node:fs";
import { join } from "node:path";
import { type ClassifiedFiles, classifyFiles } from "../importers/classify.ts";
import { type ImportOptions, importStudy, onlyRaterFiles } from "../importers/import-study.ts";
import { withInputFiles } from "../importers/node/input-files.ts";
import { importRaterFiles } from "../importers/rater-files.ts";
import { tokenizerFiles } from "../models/node/tokenizer-files.ts";
import { MANIFEST_FILE, studyCaveats } from "../study/manifest.ts";
import { createLockedFolder, folderStore, openStudyFolder, withStudyLock } from "../study/stores/node/folder.ts";
import { checkTemperature } from "../trace/limits.ts";
import type { TokenizerJson } from "../trace/token-bytes.ts";
import { withErrorContext } from "../util/errors.ts";
import { plural } from "../util/format.ts";
import { progressBar } from "../util/node/progress-bar.ts";

interface Options extends Pick<ImportOptions, "temperature" | "values" | "replace"> {
  out: string;
  rankings?: string;
  tokenizer?: string;
}

/** A quick import says nothing but its result. */
const QUIET_MS = 2000;

async function withProgress<T>(work: (report: ImportOptions["report"]) => Promise<T>): Promise<T> {
  const bar = progressBar("{text}");
  const start = performance.now();
  return work((progress) => {
    if (performance.now() - start < QUIET_MS) return;
    const text =
      "traces" in progress
        ? `Read ${plural(progress.traces, "trace")}`
        : `Computing features: ${progress.done}/${progress.total} prompts`;
    if (bar.isActive) bar.update({ text });
    else bar.start(1, 0, { text });
  }).finally(() => bar.stop());
}

async function addRaterFiles(files: ClassifiedFiles, out: string, replace?: boolean): Promise<void> {
  const add = async () => importRaterFiles(files, await openStudyFolder(out), folderStore(out), { replace });
  const { added, notes } = await withStudyLock(out, add);
  for (const note of notes) console.error(note);
  for (const { kind, rows, corrected } of added)
    console.error(`Added ${plural(rows, "row")} to ${kind}.csv${corrected ? `, and corrected ${corrected}` : ""}.`);
}

export async function importFiles(paths: string[], options: Options) {
  const { out, rankings, temperature, values, replace, tokenizer: name } = options;
  if (temperature !== undefined) withErrorContext("--temperature", () => checkTemperature(temperature));
  await withInputFiles([...paths, rankings ?? []].flat(), async (files) => {
    // Whatever it holds, this one is read as rankings, and so gets their error messages.
    const ballots = rankings && !files.at(-1)?.found ? files.splice(-1) : [];
    const classified = await classifyFiles(files);
    classified.rankings.push(...ballots);
    if (onlyRaterFiles(classified) && existsSync(join(out, MANIFEST_FILE))) {
      return addRaterFiles(classified, out, replace);
    }
    const tokenizer = name ? ((await tokenizerFiles(name)).tokenizer as unknown as TokenizerJson) : undefined;
    const { study, notes } = await createLockedFolder(out, (store) =>
      withProgress((report) => importStudy(classified, store, { temperature, values, replace, tokenizer, report })),
    );
    for (const note of [...notes, ...studyCaveats(study.manifest)]) console.error(note);
  });
  console.log(out);
}
