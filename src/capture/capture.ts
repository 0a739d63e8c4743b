import { existsSync } from "node:fs";
import { join } from "node:path";
import { readPrompts } from "../importers/prompts.ts";
import { contextFor } from "../models/runtime/engine.ts";
import { failureNote } from "../study/caveats.ts";
import { type Failure, MANIFEST_FILE } from "../study/manifest.ts";
import { createFolder, folderStore, isVacant, openStudyFolder, withStudyLock } from "../study/stores/node/folder.ts";
import { StudyWriter } from "../study/writer.ts";
import { defaultTraceId } from "../trace/condition.ts";
import { checkTemperature } from "../trace/limits.ts";
import { withErrorContext } from "../util/errors.ts";
import { duration } from "../util/node/progress-bar.ts";
import { readTextFile } from "../util/node/read-text-file.ts";
import { CaptureProgress } from "./progress.ts";
import { checkSameRelease, checkSameSettings, keptTraces, removeLeftovers } from "./resume.ts";
import type { CaptureJob, CaptureOptions, Source, Turn } from "./source.ts";

function checkTemperatures(list: number[]): number[] {
  const twice = list.find((temperature, i) => list.indexOf(temperature) !== i);
  if (twice !== undefined) throw new Error(`${twice} is given twice`);
  return list.map(checkTemperature).sort((a, b) => a - b);
}

async function sourceFor(options: CaptureOptions): Promise<Source> {
  if (options.server !== undefined) return (await import("./server-source.ts")).remoteSource(options.server, options);
  return (await import("./local-source.ts")).localSource(options);
}

/** Commits each trace as it ends, and gives the failures. The study lists one until its trace is there. */
async function record(turns: AsyncIterable<Turn>, writer: StudyWriter, before: Failure[], progress: CaptureProgress) {
  const standing = new Map(before.map((failure) => [failure.trace, failure]));
  const failures: Failure[] = [];
  try {
    for await (const turn of turns) {
      const { ended, failed = [] } = turn;
      for (const prompt of new Set(ended.map((item) => item.prompt))) {
        const traces = ended.filter((item) => item.prompt === prompt).map((item) => item.trace);
        await writer.add(prompt, traces);
      }
      for (const { trace } of ended) standing.delete(trace.id);
      for (const failure of failed) standing.set(failure.trace, failure);
      failures.push(...failed);
      writer.setFailed([...standing.values()]);
      if (ended.length + failed.length > 0) await writer.commit();
      progress.advance(turn);
    }
  } finally {
    progress.stop();
  }
  console.error(`Captured ${progress.traces} traces, ${progress.tokens} tokens, in ${duration(progress.seconds)}.`);
  return failures;
}

export async function capture(options: CaptureOptions): Promise<void> {
  const { out, maxNewTokens, seed } = options;
  const temperatures = withErrorContext("--temperatures", () => checkTemperatures(options.temperatures));
  const listed = await readTextFile(options.prompts, (text) => readPrompts(options.prompts, text));
  const prompts = listed.slice(0, options.limit);
  // A folder that holds something else is refused before a model is downloaded.
  if (!isVacant(out) && !existsSync(join(out, MANIFEST_FILE)))
    throw new Error(`${out}: it is not empty and not a study; choose another --out`);

  const source = await sourceFor(options);
  const { tokenizer, provenance } = source;
  const timesSeen = new Map<string, number>();
  const planned = prompts.flatMap((prompt) => {
    const place = `${options.prompts}: line ${prompt.line}`;
    const context = withErrorContext(place, () =>
      contextFor(tokenizer, source.contextLength, prompt.text, maxNewTokens),
    );
    // Draws follow a prompt's text, as in Live, so a text that is listed again needs streams of its own.
    const repeat = (timesSeen.get(prompt.text) ?? 0) + 1;
    timesSeen.set(prompt.text, repeat);
    return temperatures.map((temperature): CaptureJob => {
      const stream = defaultTraceId("", { temperature }) + (repeat > 1 ? `-${repeat}` : "");
      return {
        id: defaultTraceId(prompt.id, { temperature }),
        prompt,
        context,
        temperature,
        maxNewTokens,
        seed,
        stream,
      };
    });
  });

  await withStudyLock(out, async () => {
    const existing = isVacant(out) ? undefined : await openStudyFolder(out);
    if (existing) withErrorContext(out, () => checkSameSettings(existing.manifest, provenance, temperatures, prompts));
    const kept = existing && (await keptTraces(existing, prompts));
    const jobs = planned.filter((job) => !kept?.ids.has(job.id));
    if (jobs.length === 0) console.error(`All ${planned.length} traces are there already.`);
    else if (existing) withErrorContext(out, () => checkSameRelease(existing.manifest, provenance));
    const turns = jobs.length > 0 && (await source.start(jobs));

    const manifest =
      kept?.manifest ??
      (await createFolder(out, async (store) => {
        const empty = new StudyWriter(store, { provenance: [provenance], temperatures });
        await empty.setVocabulary(tokenizer.vocabulary());
        return empty.commit();
      }));
    await removeLeftovers(out, manifest);
    const order = listed.map((prompt) => prompt.id);
    const writer = new StudyWriter(folderStore(out), manifest, order);
    let failures: Failure[] = [];
    if (turns) {
      // A slimmed study names fewer tokens than new traces need.
      if (existing) await writer.setVocabulary(tokenizer.vocabulary()).then(() => writer.commit());
      const progress = new CaptureProgress(jobs.length, planned.length - jobs.length, maxNewTokens);
      failures = await record(turns, writer, manifest.failed ?? [], progress);
    }
    await writer.finish();
    if (failures.length > 0) {
      throw new Error(`${out}: ${failureNote(failures)} Run this again to ask for them with the same seeds.`);
    }
  });
  console.log(out);
}
