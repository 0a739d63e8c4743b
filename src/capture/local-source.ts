import { groups } from "d3-array";
import { DRAWS_VERSION } from "../models/runtime/generator.ts";
import { planBatches } from "./batches.ts";
import { startEngines } from "./engine-threads.ts";
import { prepareLocalModel } from "./local-model.ts";
import type { BatchTurn } from "./schedule.ts";
import { buildTrace, type CaptureJob, type CaptureOptions, chooseFraming, type Source, type Turn } from "./source.ts";

export async function localSource(options: CaptureOptions): Promise<Source> {
  const { device, seed, maxNewTokens } = options;
  const { model, tokenizer, identity } = await prepareLocalModel(options.model, options.dtype, device);
  const provenance = {
    draws: DRAWS_VERSION,
    ...identity,
    seed,
    max_new_tokens: maxNewTokens,
    ...chooseFraming(options),
  };

  /** `rows` is the most traces that can be in flight. */
  async function* buildTurns(turns: AsyncIterable<BatchTurn>, jobs: CaptureJob[], rows: number): AsyncGenerator<Turn> {
    const unfinished = new Map(jobs.map((job) => [job.id, job]));
    for await (const { tokens, ended } of turns) {
      const traces = ended.map(({ id, steps, end }) => {
        const job = unfinished.get(id) as CaptureJob;
        unfinished.delete(id);
        return { prompt: job.prompt, trace: buildTrace(job, steps, provenance, end) };
      });
      yield { tokens, inFlight: Math.min(rows, unfinished.size), ended: traces };
    }
  }

  async function start(jobs: CaptureJob[]) {
    // A GPU has one queue, so further engines would only wait for it.
    const batches = planBatches(model.card, jobs, options.batchSize, device === "cpu" ? {} : { cores: 1 });
    // One engine takes all of a prompt's jobs, so that the prompt is read once.
    const shares = groups(jobs, ({ context }) => context).map(([, own]) => own);
    const turns = await startEngines({ task: "write", model, batches, shares }, tokenizer);
    return buildTurns(turns, jobs, batches.engines * batches.rows);
  }

  return { tokenizer, contextLength: model.card.context_length, provenance, start };
}
