import { availableParallelism } from "node:os";
import { modelIdentity } from "../models/card.ts";
import { prepareModel } from "../models/node/prepare.ts";
import { type Engine, loadEngine, loadTokenizer } from "../models/runtime/engine.ts";
import { DRAWS_VERSION } from "../models/runtime/generator.ts";
import { PAGE_SIZE } from "../models/runtime/page-pool.ts";
import { checkEngine } from "../models/runtime/self-check.ts";
import type { Step } from "../trace/trace.ts";
import { withErrorContext } from "../util/errors.ts";
import { withByteProgress } from "../util/node/progress-bar.ts";
import { batchSizeFor } from "./batch-size.ts";
import { writeInBatches } from "./schedule.ts";
import { buildTrace, type CaptureJob, type CaptureOptions, chooseFraming, type Source, type Turn } from "./source.ts";

export async function localSource(options: CaptureOptions): Promise<Source> {
  const { model, device, seed, maxNewTokens } = options;
  const { path, card } = await withByteProgress((report) => prepareModel(model, options.dtype, report));
  const tokenizer = await loadTokenizer(path);
  const provenance = {
    draws: DRAWS_VERSION,
    ...modelIdentity(card),
    device,
    vocabulary_size: card.vocabulary_size,
    seed,
    max_new_tokens: maxNewTokens,
    ...chooseFraming(options),
  };

  async function* turns(engine: Engine, jobs: CaptureJob[], batchSize: number): AsyncGenerator<Turn> {
    const writing = jobs.map((job) => ({ ...job, steps: [] as Step[] }));
    for await (const turn of writeInBatches(engine, writing, batchSize)) {
      const ended = turn.flatMap(({ job, step, end }) => {
        const { prompt, steps } = job;
        steps.push(step);
        return end ? [{ prompt, trace: buildTrace(job, steps.splice(0), provenance, end) }] : [];
      });
      yield { tokens: turn.length, inFlight: turn.length - ended.length, ended };
    }
  }

  async function start(jobs: CaptureJob[]) {
    const longest = maxNewTokens + jobs.reduce((most, job) => Math.max(most, job.context.length), 0);
    const batchSize = Math.min(jobs.length, options.batchSize ?? batchSizeFor(card, longest));
    const reservedPages = (batchSize + 1) * Math.ceil(longest / PAGE_SIZE);
    const settings = { tokenizer, reservedPages, threads: availableParallelism() };
    const engine = await withErrorContext(`${model} could not be loaded on ${device}`, () =>
      loadEngine(path, card, device, settings),
    );
    await withErrorContext(`${model} gives wrong numbers on ${device}`, () => checkEngine(engine));
    return turns(engine, jobs, batchSize);
  }

  return { tokenizer, contextLength: card.context_length, provenance, start };
}
