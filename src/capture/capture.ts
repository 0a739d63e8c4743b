import { readPrompts } from "../importers/prompts.ts";
import { contextFor } from "../models/runtime/tokenizer.ts";
import { failureNote } from "../study/caveats.ts";
import type { Failure } from "../study/manifest.ts";
import { withStudyLock } from "../study/stores/node/folder.ts";
import { truncates } from "../trace/sampler.ts";
import { addErrorContext, withErrorContext } from "../util/errors.ts";
import { noteLeftOut } from "../util/left-out.ts";
import { duration } from "../util/node/progress-bar.ts";
import { readTextFile } from "../util/node/read-text-file.ts";
import { checkOut, openExisting, openWriter } from "./out-folder.ts";
import { planJobs, planSamplers } from "./plan.ts";
import { CaptureProgress } from "./progress.ts";
import { checkRoom, checkSameContexts, checkSameRelease, checkSameSettings, keptTraces } from "./resume.ts";
import { TraceSaver } from "./saver.ts";
import { type CaptureOptions, chooseFraming, describeDraws, type Source, type Turn } from "./source.ts";
import { assignStreams } from "./streams.ts";

async function openSource(options: CaptureOptions): Promise<Source> {
  if (options.server !== undefined) return (await import("./server-source.ts")).serverSource(options.server, options);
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
  checkOut(out);

  const source = await openSource(options);
  const { tokenizer, provenance } = source;
  const framing = chooseFraming(options);
  withErrorContext("--system", () => tokenizer.checkFraming(framing));
  const unusable: Error[] = [];
  const planned = planJobs(listed, samplers, options, ({ place, text }) => {
    try {
      const context = contextFor(tokenizer, source.contextLength, text, maxNewTokens, framing);
      return { context, contextText: tokenizer.spellTokens(context) };
    } catch (error) {
      unusable.push(addErrorContext(`${options.prompts}: ${place}`, error));
      if (file.isOwnFormat) throw unusable[0];
    }
  });
  for (const note of noteLeftOut(unusable, prompts.length - unusable.length, "prompt")) console.error(note);

  await withStudyLock(out, async () => {
    const existing = await openExisting(out);
    if (existing) withErrorContext(out, () => checkSameSettings(existing.manifest, provenance, temperatures, prompts));
    const kept = existing && (await keptTraces(existing, planned));
    const jobs = assignStreams(planned, listed, kept).filter((job) => !kept?.ids.has(job.id));
    if (jobs.length === 0) console.error(`All ${planned.length} traces are there already.`);
    else if (existing) withErrorContext(out, () => checkSameRelease(existing.manifest, provenance));
    if (kept) withErrorContext(out, () => checkSameContexts(kept.contexts, planned));
    if (kept) withErrorContext(out, () => checkRoom(kept.manifest, jobs));
    const turns = jobs.length > 0 && (await source.start(jobs));

    // Listed now, since the order in which traces end must leave no mark.
    const kinds = new Map(samplers.map((sampler) => [truncates(sampler), describeDraws(provenance, sampler)]));
    const { writer, manifest } = await openWriter(out, {
      kept: kept?.manifest,
      start: { provenance: [...kinds.values()], temperatures },
      order: listed.map((prompt) => prompt.id),
      vocabulary: turns ? tokenizer.vocabulary() : undefined,
    });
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
