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
  jobs: Iterable<J>,
  batchSize: number,
): AsyncGenerator<Written<J>[], void> {
  const generator = new Generator(generation);
  const waiting = jobs[Symbol.iterator]();
  let running: { job: J; tokens: number[] }[] = [];
  try {
    for (;;) {
      while (running.length < batchSize) {
        const { done, value: job } = waiting.next();
        if (done) break;
        running.push({ job, tokens: [] });
      }
      if (running.length === 0) return;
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

/** One turn: the number of tokens written or read, and the traces that ended with theirs. */
export interface BatchTurn {
  tokens: number;
  /** Only a trace that the model wrote has an `end`. */
  ended: { id: string; steps: Step[]; end?: "eos" | "length" }[];
}

/** As `writeInBatches`, for a caller that wants each trace whole. */
export async function* writeTraces(
  generation: GenerationModel,
  jobs: Iterable<Job>,
  batchSize: number,
): AsyncGenerator<BatchTurn, void> {
  const unfinished = new Map<string, Step[]>();
  for await (const turn of writeInBatches(generation, jobs, batchSize)) {
    const ended: BatchTurn["ended"] = [];
    for (const { job, step, end } of turn) {
      const steps = unfinished.get(job.id) ?? [];
      steps.push(step);
      unfinished.set(job.id, steps);
      if (!end) continue;
      unfinished.delete(job.id);
      ended.push({ id: job.id, steps, end });
    }
    yield { tokens: turn.length, ended };
  }
}
