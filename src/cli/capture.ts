import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { at, located } from "../core/errors.ts";
import { checkTemperature } from "../core/limits.ts";
import { type Dtype, provenanceOf } from "../core/model-card.ts";
import { defaultTraceId, type Prompt, type Provenance, type Step } from "../core/trace.ts";
import { decode, type Job, traceOf } from "../engine/decode.ts";
import { contextFor, type Device, type Engine, loadEngine, loadTokenizer } from "../engine/engine.ts";
import { PAGE_SIZE } from "../engine/page-pool.ts";
import { prepareModel } from "../model/prepare.ts";
import { createFolder, folderStore, isVacant, openStudy, withLock } from "../server/study-folder.ts";
import { MANIFEST_FILE } from "../study/manifest.ts";
import { readPrompts } from "../study/prompts.ts";
import { StudyWriter } from "../study/writer.ts";
import { batchSizeFor } from "./support/batch-size.ts";
import { CaptureProgress } from "./support/capture-progress.ts";
import { readTextFile } from "./support/files.ts";
import { duration, withByteProgress } from "./support/progress.ts";
import { checkSameSettings, keptTraces, removeLeftovers } from "./support/resume.ts";

interface CaptureOptions {
  model: string;
  prompts: string;
  out: string;
  temperatures: number[];
  maxNewTokens: number;
  seed: number;
  limit?: number;
  dtype?: Dtype;
  device: Device;
  batchSize?: number;
}

type CaptureJob = Job & { prompt: Prompt; steps: Step[] };

function checkTemperatures(list: number[]): number[] {
  const twice = list.find((temperature, i) => list.indexOf(temperature) !== i);
  if (twice !== undefined) throw new Error(`${twice} is given twice`);
  return list.map(checkTemperature).sort((a, b) => a - b);
}

/** Decodes the jobs, and commits each trace as it ends. */
async function record(
  engine: Engine,
  jobs: CaptureJob[],
  batchSize: number,
  writer: StudyWriter,
  provenance: Provenance,
  progress: CaptureProgress,
): Promise<void> {
  try {
    for await (const turn of decode(engine, jobs, batchSize)) {
      const ended = [];
      for (const { job, step, end } of turn) {
        job.steps.push(step);
        if (end)
          ended.push({ prompt: job.prompt, trace: traceOf(job, job.prompt.id, job.steps.splice(0), provenance, end) });
      }
      for (const prompt of new Set(ended.map((item) => item.prompt))) {
        await writer.add(
          prompt,
          ended.filter((item) => item.prompt === prompt).map((item) => item.trace),
        );
      }
      if (ended.length) await writer.commit();
      progress.advance(
        turn.length,
        ended.map((item) => item.trace.steps.length),
      );
    }
  } finally {
    progress.stop();
  }
  console.error(`Captured ${jobs.length} traces, ${progress.tokens} tokens, in ${duration(progress.seconds)}.`);
}

export async function capture(options: CaptureOptions): Promise<void> {
  const { out, maxNewTokens, seed, device } = options;
  const temperatures = at("--temperatures", () => checkTemperatures(options.temperatures));
  const listed = await readTextFile(options.prompts, (text) => readPrompts(options.prompts, text));
  const prompts = listed.slice(0, options.limit);
  // A folder that holds something else is refused before a model is downloaded.
  if (!isVacant(out) && !existsSync(join(out, MANIFEST_FILE)))
    throw new Error(`${out}: it is not empty and not a study; choose another --out`);

  const { path, card } = await withByteProgress((report) => prepareModel(options.model, options.dtype, report));
  const tokenizer = await loadTokenizer(path);
  const provenance = provenanceOf(card, device, seed, maxNewTokens);
  const planned = prompts.flatMap((prompt) => {
    const place = `${options.prompts}: line ${prompt.line}`;
    const context = at(place, () => contextFor(tokenizer, card.context_length, prompt.text, maxNewTokens));
    const shared = { prompt, context, maxNewTokens, seed };
    return temperatures.map(
      (t): CaptureJob => ({ ...shared, id: defaultTraceId(prompt.id, t), temperature: t, steps: [] }),
    );
  });

  await withLock(out, async () => {
    const existing = isVacant(out) ? undefined : await openStudy(out);
    if (existing) at(out, () => checkSameSettings(existing.manifest, provenance, temperatures, prompts));
    const kept = existing && (await keptTraces(existing, prompts));
    const jobs = planned.filter((job) => !kept?.ids.has(job.id));
    if (jobs.length === 0) console.error(`All ${planned.length} traces are there already.`);

    const longest = maxNewTokens + jobs.reduce((most, job) => Math.max(most, job.context.length), 0);
    const batchSize = Math.min(jobs.length, options.batchSize ?? batchSizeFor(card, longest));
    const reservedPages = (batchSize + 1) * Math.ceil(longest / PAGE_SIZE);
    const settings = { tokenizer, reservedPages, threads: availableParallelism() };
    const engine = jobs.length
      ? await loadEngine(path, card, device, settings).catch((error) => {
          throw located(`${options.model} could not be loaded on ${device}`, error);
        })
      : undefined;

    const manifest =
      kept?.manifest ??
      (await createFolder(out, async (store) => {
        const empty = new StudyWriter(store, { provenance: [provenance], temperatures });
        await empty.setVocabulary(tokenizer.vocabulary());
        return empty.commit();
      }));
    await removeLeftovers(out, manifest);
    const writer = new StudyWriter(
      folderStore(out),
      manifest,
      listed.map((prompt) => prompt.id),
    );
    if (engine) {
      // A slimmed study names fewer tokens than new traces need.
      if (existing) await writer.setVocabulary(tokenizer.vocabulary()).then(() => writer.commit());
      const progress = new CaptureProgress(jobs.length, planned.length - jobs.length, maxNewTokens);
      await record(engine, jobs, batchSize, writer, provenance, progress);
    }
    await writer.finish();
  });
  console.log(out);
}
