import { type GenerationModel, Generator } from "../models/runtime/generator.ts";
import type { Step } from "../trace/trace.ts";
import type { Job } from "./source.ts";

export interface Written<J extends Job> {
  job: J;
  step: Step;
  /** Set on a trace's last step. */
  end?: "eos" | "length";
}

/**
 * Keeps a batch full. Each turn yields one new step for each of up to `batchSize` jobs, and a job that ends makes room for
 * the next. Nothing runs until the next turn is asked for, so a caller pauses by waiting and stops by leaving.
 */
export async function* writeInBatches<J extends Job>(
  generation: GenerationModel,
  jobs: readonly J[],
  batchSize: number,
): AsyncGenerator<Written<J>[], void> {
  const generator = new Generator(generation);
  let started = 0;
  let running: { job: J; tokens: number[] }[] = [];
  try {
    while (started < jobs.length || running.length > 0) {
      const free = batchSize - running.length;
      running.push(...jobs.slice(started, started + free).map((job) => ({ job, tokens: [] })));
      started += free;
      const next = await generator.next(running.map(({ job, tokens }) => ({ ...job, name: job.id, tokens })));
      const turn = running.map(({ job, tokens }, i): Written<J> => {
        const { step, isEnd } = next[i];
        tokens.push(step.id);
        return { job, step, end: isEnd ? "eos" : tokens.length >= job.maxNewTokens ? "length" : undefined };
      });
      running = running.filter((_, i) => !turn[i].end);
      yield turn;
    }
  } finally {
    generator.clear();
  }
}
