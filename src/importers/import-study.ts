// Makes a study of whatever files people have. The page's worker and `thermoscope import` both call this.

import { copyStudy, mergeAnnotations } from "../study/copy.ts";
import { type Failure, MANIFEST_FILE, type Manifest } from "../study/manifest.ts";
import { Study } from "../study/reader.ts";
import type { StudyStore } from "../study/store.ts";
import { StudyWriter } from "../study/writer.ts";
import { nameTokens, type TokenizerJson, tokenBytes } from "../trace/token-bytes.ts";
import { quote, withErrorContext } from "../util/errors.ts";
import { decodeText } from "../util/lines.ts";
import { parseJson } from "../util/validate.ts";
import { type ClassifiedFile, type ClassifiedFiles, MAX_WHOLE_MB, noteSkipped } from "./classify.ts";
import { checkLimit, TraceCollector } from "./collector.ts";
import { readWholeFile } from "./input.ts";
import { importRaterFiles } from "./rater-files.ts";
import { collectRecords, type RecordOptions } from "./record-files.ts";
import { readTraceJson } from "./trace-jsonl/read.ts";
import { traceJson } from "./trace-jsonl/write.ts";

export interface ImportOptions extends Omit<RecordOptions, "vocabulary" | "spellToken"> {
  /** In place of one among the files. */
  tokenizer?: TokenizerJson;
  /** Whether a ranking or a rating may take the place of one that differs. */
  replace?: boolean;
}

async function readTokenizer([file, other]: ClassifiedFile[], given: TokenizerJson | undefined) {
  if (given || !file) return given && tokenBytes(given);
  if (other) throw new Error(`${other.name}: a second tokenizer, beside ${file.name}; give only one`);
  return withErrorContext(file.name, async () =>
    tokenBytes(Object(parseJson(decodeText(await readWholeFile(file, MAX_WHOLE_MB))))),
  );
}

async function collectStudy(
  study: Study,
  collector: TraceCollector,
  { report, ...names }: RecordOptions,
): Promise<void> {
  const { name } = study.source;
  const vocabulary = await study.vocabulary();
  for (const prompt of study.manifest.prompts) {
    for (const trace of await study.traces(prompt)) {
      const read = readTraceJson(traceJson(prompt, trace, vocabulary), names);
      await withErrorContext(name, () => collector.add(read, name));
      report?.({ traces: collector.size });
    }
  }
}

async function mergeFiles(files: ClassifiedFiles, store: StudyStore, options: ImportOptions) {
  const studies = await Promise.all(files.studies.map((source) => Study.open(source)));
  const manifests = studies.map(({ manifest }) => manifest);
  checkLimit("prompts", new Set(manifests.flatMap(({ prompts }) => prompts.map(({ id }) => id))).size);
  const { annotations, notes } = mergeAnnotations(manifests);
  const spelling = await readTokenizer(files.tokenizer, options.tokenizer);
  const names = { vocabulary: nameTokens(spelling ?? new Map()), spellToken: (id: number) => spelling?.get(id) };
  const writer = new StudyWriter(store, annotations);
  const collector = new TraceCollector(writer);

  for (const study of studies) await collectStudy(study, collector, { ...names, report: options.report });
  const records = await collectRecords(files, collector, { ...options, ...names });
  const failed = [...manifests.flatMap((manifest) => manifest.failed ?? []), ...records.failed];
  if (collector.size === 0) throw new Error(explainNoTraces(files, failed));
  await collector.close();
  await writer.setVocabulary(names.vocabulary);
  writer.setFailed(failed);
  const study = new Study(store, await writer.finish(options.report));
  return { study, hasReplies: records.hasReplies, notes: [...records.notes, ...notes] };
}

function explainNoTraces(
  { requests, rankings, ratings, tokenizer, skipped }: ClassifiedFiles,
  [failure]: Failure[],
): string {
  if (failure) return `every reply is an error, such as ${quote(failure.cause)}`;
  if (requests[0]) return `${requests[0].name}: these are a batch's requests; give its output file with them`;
  const [judged] = [...rankings, ...ratings];
  if (judged)
    return `${judged.name}: ${rankings[0] ? "rankings" : "ratings"} need a study; give its files too, or add them to one that exists`;
  if (tokenizer[0]) return `${tokenizer[0].name}: a tokenizer only names tokens; give the traces with it`;
  return skipped[0] ? `${skipped[0]}: no trace or reply is here, nor a ${MANIFEST_FILE}` : "there is no file to import";
}

const UNPAIRED =
  "No prompt has two temperatures, so nothing can be ranked or correlated. Save each reply with its request or a prompt_id, or give their one prompt (--prompt, in the command).";

/** What a person should know of an import, besides the study's own caveats. */
function listImportNotes(files: ClassifiedFiles, { prompts, temperatures }: Manifest): string[] {
  const unpaired = temperatures.length > 1 && prompts.every(({ traces }) => traces === 1);
  return [...noteSkipped(files), ...(unpaired ? [UNPAIRED] : [])];
}

/** Whether the files are only rankings and ratings, for a study that exists. */
export function areOnlyRaterFiles({ studies, records, rankings, ratings }: ClassifiedFiles): boolean {
  return rankings.length + ratings.length > 0 && studies.length + records.length === 0;
}

/** Streams the files into an empty store, which the caller discards if this fails. */
export async function importStudy(files: ClassifiedFiles, store: StudyStore, options: ImportOptions = {}) {
  if (options.values && files.records.length === 0)
    throw new Error("--values is for dumps; a study holds raw logits already");
  const alone = files.studies.length === 1 && files.records.length === 0;
  const { study, hasReplies, notes } = alone
    ? { study: await copyStudy(files.studies[0], store, options.report), hasReplies: false, notes: [] }
    : await mergeFiles(files, store, options);
  const merged = alone ? [] : files.studies;
  const judged = await importRaterFiles(files, study, store, { merged, replace: options.replace });
  return { study, hasReplies, notes: [...listImportNotes(files, study.manifest), ...notes, ...judged.notes] };
}
