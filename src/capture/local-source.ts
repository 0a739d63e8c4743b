import type { Engine } from "../models/runtime/engine.ts";
import { DRAWS_VERSION } from "../models/runtime/generator.ts";
import type { Step } from "../trace/trace.ts";
import { batchSizeFor } from "./batch-size.ts";
import { prepareLocalModel } from "./local-model.ts";
import { writeInBatches } from "./schedule.ts";
import { buildTrace, type CaptureJob, type CaptureOptions, chooseFraming, type Source, type Turn } from "./source.ts";

export async function localSource(options: CaptureOptions): Promise<Source> {
  const { model, device, seed, maxNewTokens } = options;
  const { card, tokenizer, identity, load } = await prepareLocalModel(model, options.dtype, device);
  const provenance = {
    draws: DRAWS_VERSION,
    ...identity,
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
    return turns(await load(batchSize + 1, longest), jobs, batchSize);
  }

  return { tokenizer, contextLength: card.context_length, provenance, start };
}
