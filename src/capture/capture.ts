import { existsSync } from "node:fs";
import { join } from "node:path";
import { readPrompts } from "../importers/prompts.ts";
import { contextFor } from "../models/runtime/tokenizer.ts";
import { failureNote } from "../study/caveats.ts";
import { type Failure, MANIFEST_FILE } from "../study/manifest.ts";
import { createFolder, folderStore, isVacant, openStudyFolder, withStudyLock } from "../study/stores/node/folder.ts";
import { StudyWriter } from "../study/writer.ts";
import { truncates } from "../trace/sampler.ts";
import { withErrorContext } from "../util/errors.ts";
import { duration } from "../util/node/progress-bar.ts";
import { readTextFile } from "../util/node/read-text-file.ts";
import { clearJournal, replayJournal } from "./journal.ts";
import { planJobs, planSamplers } from "./plan.ts";
import { CaptureProgress } from "./progress.ts";
import {
  checkRoom,
  checkSameContexts,
  checkSameRelease,
  checkSameSettings,
  keptTraces,
  removeLeftovers,
} from "./resume.ts";
import { TraceSaver } from "./saver.ts";
import { type CaptureOptions, chooseFraming, describeDraws, type Source, type Turn } from "./source.ts";
import { assignStreams } from "./streams.ts";

async function sourceFor(options: CaptureOptions): Promise<Source> {
  if (options.server !== undefined) return (await import("./server-source.ts")).remoteSource(options.server, options);
  return (await import("./local-source.ts")).localSource(options);
}

/** Saves the traces, and gives the failures. */
async function record(turns: AsyncIterable<Turn>, saver: TraceSaver, progress: CaptureProgress) {
  const failures: Failure[] = [];
  try {
    for await (const turn of turns) {
      await saver.take(turn);
      failures.push(...(turn.failed ?? []));
      progress.advance(turn);
    }
  } finally {
    progress.stop();
    await saver.flush();
  }
  console.error(`Captured ${progress.traces} traces, ${progress.tokens} tokens, in ${duration(progress.seconds)}.`);
  return failures;
}

export async function capture(options: CaptureOptions): Promise<void> {
  const { out, maxNewTokens } = options;
  const { temperatures, samplers } = planSamplers(options);
  const file = await readTextFile(options.prompts, (text) => readPrompts(options.prompts, text, options));
  for (const note of file.notes) console.error(note);
  const listed = file.prompts;
  const prompts = listed.slice(0, options.limit);
  // A folder that holds something else is refused before a model is downloaded.
  if (!isVacant(out) && !existsSync(join(out, MANIFEST_FILE)))
    throw new Error(`${out}: it is not empty and not a study; choose another --out`);

  const source = await sourceFor(options);
  const { tokenizer, provenance } = source;
  const framing = chooseFraming(options);
  withErrorContext("--system", () => tokenizer.checkFraming(framing));
  const planned = planJobs(listed, samplers, options, ({ place, text }) => {
    const context = withErrorContext(`${options.prompts}: ${place}`, () =>
      contextFor(tokenizer, source.contextLength, text, maxNewTokens, framing),
    );
    return { context, contextText: tokenizer.spellTokens(context) };
  });

  await withStudyLock(out, async () => {
    const existing = isVacant(out) ? undefined : await replayJournal(out, await openStudyFolder(out));
    if (existing) withErrorContext(out, () => checkSameSettings(existing.manifest, provenance, temperatures, prompts));
    const kept = existing && (await keptTraces(existing, planned));
    const jobs = assignStreams(planned, listed, kept).filter((job) => !kept?.ids.has(job.id));
    if (jobs.length === 0) console.error(`All ${planned.length} traces are there already.`);
    else if (existing) withErrorContext(out, () => checkSameRelease(existing.manifest, provenance));
    if (kept) withErrorContext(out, () => checkSameContexts(kept.contexts, planned));
    if (kept) withErrorContext(out, () => checkRoom(kept.manifest, jobs));
    const turns = jobs.length > 0 && (await source.start(jobs));

    const manifest =
      kept?.manifest ??
      (await createFolder(out, async (store) => {
        // Listed now, since the order in which traces end must leave no mark.
        const kinds = new Map(samplers.map((sampler) => [truncates(sampler), describeDraws(provenance, sampler)]));
        const empty = new StudyWriter(store, { provenance: [...kinds.values()], temperatures });
        await empty.setVocabulary(tokenizer.vocabulary());
        return empty.commit();
      }));
    const order = listed.map((prompt) => prompt.id);
    const writer = new StudyWriter(folderStore(out), manifest, order);
    if (existing) {
      // A slimmed study names fewer tokens than new traces need.
      if (turns) await writer.setVocabulary(tokenizer.vocabulary());
      await writer.commit();
      await clearJournal(out);
      await removeLeftovers(out, manifest);
    }
    let failures: Failure[] = [];
    if (turns) {
      const progress = new CaptureProgress(jobs.length, planned.length - jobs.length, maxNewTokens);
      failures = await record(turns, new TraceSaver(out, writer, manifest, jobs), progress);
    }
    await writer.finish();
    if (failures.length > 0) {
      throw new Error(`${out}: ${failureNote(failures)} Run this again to ask for them with the same seeds.`);
    }
  });
  console.log(out);
}
