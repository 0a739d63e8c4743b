// Makes a study of whatever files people have. The page's worker and `thermoscope import` both call this.

import { copyStudy, mergeAnnotations } from "../study/copy.ts";
import { type Failure, MANIFEST_FILE, type Manifest } from "../study/manifest.ts";
import { Study } from "../study/reader.ts";
import type { StudyStore } from "../study/store.ts";
import { StudyWriter } from "../study/writer.ts";
import { nameTokens, type TokenizerJson, tokenBytes } from "../trace/token-bytes.ts";
import { addErrorContext, quote, withErrorContext } from "../util/errors.ts";
import { decodeText } from "../util/lines.ts";
import type { ImportProgress } from "../util/progress.ts";
import { parseJson } from "../util/validate.ts";
import { type ClassifiedFile, type ClassifiedFiles, MAX_WHOLE_MB, skippedNote } from "./classify.ts";
import { TraceCollector } from "./collector.ts";
import { type InputFile, readWholeFile } from "./input.ts";
import { importRaterFiles } from "./rater-files.ts";
import { ReplyReader } from "./services/reader.ts";
import { NoTemperature, type ReadOptions, readTraceJson } from "./trace-jsonl/read.ts";
import { traceJson } from "./trace-jsonl/write.ts";

export interface ImportOptions extends Pick<ReadOptions, "temperature" | "values"> {
  /** By a file's name, in place of `temperature`. */
  temperatures?: Map<string, number | undefined>;
  /** The prompt of the replies that state none. */
  prompt?: string;
  /** In place of one among the files. */
  tokenizer?: TokenizerJson;
  /** Whether a ranking or a rating may take the place of one that differs. */
  replace?: boolean;
  report?(progress: ImportProgress): void;
}

/** A file that states no temperature. Importing can be tried again with one. */
export class FileLacksTemperature extends Error {
  constructor(
    readonly file: string,
    error: unknown,
  ) {
    super(addErrorContext(file, error).message);
  }
}

async function inFile<T>({ name }: InputFile, work: () => Promise<T>): Promise<T> {
  return work().catch((error) => {
    throw error?.cause instanceof NoTemperature ? new FileLacksTemperature(name, error) : addErrorContext(name, error);
  });
}

async function readTokenizer([file, other]: ClassifiedFile[], given: TokenizerJson | undefined) {
  if (given || !file) return given && tokenBytes(given);
  if (other) throw new Error(`${other.name}: a second tokenizer, beside ${file.name}; give only one`);
  return inFile(file, async () => tokenBytes(Object(parseJson(decodeText(await readWholeFile(file, MAX_WHOLE_MB))))));
}

interface Collecting extends ImportOptions {
  afterTrace?(): Promise<void>;
}

async function collectTraces(files: ClassifiedFiles, studies: Study[], collector: TraceCollector, options: Collecting) {
  const { report, values } = options;
  const spelling = await readTokenizer(files.tokenizer, options.tokenizer);
  const shared = { vocabulary: nameTokens(spelling ?? new Map()), spellToken: (id: number) => spelling?.get(id) };
  const replies = new ReplyReader(collector.has, options.prompt);
  const failed: Failure[] = [];
  const add: TraceCollector["add"] = (...given) =>
    collector
      .add(...given)
      .then(() => report?.({ traces: collector.size }))
      .then(options.afterTrace);

  for (const study of studies) {
    const { source } = study;
    const vocabulary = await study.vocabulary();
    failed.push(...(study.manifest.failed ?? []));
    for (const prompt of study.manifest.prompts) {
      for (const trace of await study.traces(prompt)) {
        const read = readTraceJson(traceJson(prompt, trace, vocabulary), shared);
        await withErrorContext(source.name, () => add(read, source.name));
      }
    }
  }
  const optionsFor = ({ name }: InputFile) => ({
    ...shared,
    values,
    temperature: options.temperatures?.get(name) ?? options.temperature,
  });
  for (const file of files.requests) await inFile(file, () => replies.readRequests(file));
  for (const file of files.records) await inFile(file, () => replies.survey(file, optionsFor(file)));
  for (const file of files.records) {
    const before = collector.size + failed.length;
    await inFile(file, async () => {
      await replies.read(file, optionsFor(file), async (read, line) => {
        if ("cause" in read) failed.push(read);
        else await add(read, `${file.name}, line ${line}`);
      });
      if (collector.size + failed.length === before) throw new Error("the file holds no trace");
    });
  }
  replies.checkMostAreSound();
  if (collector.size === 0) throw new Error(explainNoTraces(files, failed));
  if (files.records.length > 0) for (const failure of replies.unanswered()) failed.push(failure);
  return { failed, hasReplies: replies.hasReplies, vocabulary: shared.vocabulary };
}

/** Writing takes longer than reading, so past this many prompts all the files are checked before more is written. */
const MANY_PROMPTS = 5000;

async function mergeFiles(files: ClassifiedFiles, store: StudyStore, options: ImportOptions) {
  const studies = await Promise.all(files.studies.map((source) => Study.open(source)));
  const { annotations, notes } = mergeAnnotations(studies.map(({ manifest }) => manifest));
  const writer = new StudyWriter(store, annotations);
  const collector = new TraceCollector(writer);
  let checking: Promise<unknown> | undefined;
  async function afterTrace(): Promise<void> {
    if (collector.promptCount > MANY_PROMPTS) checking ??= collectTraces(files, studies, new TraceCollector(), options);
    await checking;
  }
  const collecting = collectTraces(files, studies, collector, { ...options, afterTrace });
  // A fault that the check found is thrown as it is, and not under the line where the check began.
  const { failed, hasReplies, vocabulary } = await collecting.finally(() => checking);
  await collector.close();
  await writer.setVocabulary(vocabulary);
  writer.setFailed(failed);
  return { study: new Study(store, await writer.finish(options.report)), hasReplies, notes };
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
function importNotes(files: ClassifiedFiles, { prompts, temperatures }: Manifest): string[] {
  const unpaired = temperatures.length > 1 && prompts.every(({ traces }) => traces === 1);
  return [...skippedNote(files), ...(unpaired ? [UNPAIRED] : [])];
}

/** Whether the files are only rankings and ratings, for a study that exists. */
export function onlyRaterFiles({ studies, records, rankings, ratings }: ClassifiedFiles): boolean {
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
  return { study, hasReplies, notes: [...importNotes(files, study.manifest), ...notes, ...judged.notes] };
}
