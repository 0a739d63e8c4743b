import { type Random, randomStream } from "../../math/random.ts";
import { spellText } from "../../trace/text.ts";
import { headSizeFor, type Provenance, type Step, type Trace } from "../../trace/trace.ts";
import { withErrorContext } from "../../util/errors.ts";
import { stepFrom } from "./draw.ts";
import type { LanguageModel, Row } from "./language-model.ts";

/** One trace to write. */
export interface Job {
  /** The trace's id, which with the seed picks its random stream. */
  id: string;
  /** The tokens before its first position. Jobs in a row that share this array share the work of reading it. */
  context: readonly number[];
  temperature: number;
  maxNewTokens: number;
  seed: number;
}

export interface Decoded<J extends Job> {
  job: J;
  step: Step;
  /** Set on a trace's last step. */
  end?: "eos" | "length";
}

export interface Decoder {
  model: LanguageModel;
  spellToken(id: number): Uint8Array;
  stopIds: readonly number[];
}

/** What a job has written, as a trace. Without an `end` it is still being written. */
export function buildTrace(job: Job, promptId: string, steps: Step[], provenance: Provenance, end?: string): Trace {
  const { id, temperature } = job;
  const text = spellText({ steps, end });
  return { id, promptId, temperature, k: headSizeFor(temperature), origin: "sampled", end, text, provenance, steps };
}

interface Lane<J> {
  job: J;
  row: Row;
  logits: Float32Array;
  random: Random;
  written: number;
}

/**
 * The decode loop. Each turn yields one new step for each of up to `batchSize` jobs; a job that ends makes room for the
 * next. Nothing runs until the next turn is asked for, so a caller pauses by waiting and stops by leaving.
 */
export async function* decode<J extends Job>(
  { model, spellToken, stopIds }: Decoder,
  jobs: readonly J[],
  batchSize: number,
): AsyncGenerator<Decoded<J>[], void> {
  const lanes = new Set<Lane<J>>();
  let started = 0;
  /** The context that was read last, kept while the next job shares it. */
  let shared: { row: Row; logits: Float32Array } | undefined;

  async function start(job: J, next: J | undefined): Promise<void> {
    if (!shared) {
      const row = model.open();
      const [logits] = await model.feed([{ row, tokens: job.context }]);
      shared = { row, logits };
    }
    // Every job takes a fork, the last too: on a GPU, only rows with the same past run as one batch.
    const row = model.fork(shared.row, job.context.length);
    lanes.add({ job, row, logits: shared.logits, random: randomStream(job.seed, job.id), written: 0 });
    if (next?.context === job.context) return;
    model.free(shared.row);
    shared = undefined;
  }

  try {
    while (started < jobs.length || lanes.size > 0) {
      while (started < jobs.length && lanes.size < batchSize) await start(jobs[started], jobs[++started]);

      const turn: Decoded<J>[] = [];
      const feeds = [];
      for (const lane of lanes) {
        const { job, row, logits, random } = lane;
        const step = withErrorContext(`the model failed at position ${lane.written} of ${job.id}`, () =>
          stepFrom(logits, { temperature: job.temperature }, random, spellToken),
        );
        lane.written++;
        const end = stopIds.includes(step.id) ? "eos" : lane.written >= job.maxNewTokens ? "length" : undefined;
        turn.push({ job, step, end });
        if (end) {
          lanes.delete(lane);
          model.free(row);
        } else {
          feeds.push({ lane, row, tokens: [step.id] });
        }
      }
      yield turn;

      for (const [i, logits] of (await model.feed(feeds)).entries()) feeds[i].lane.logits = logits;
    }
  } finally {
    for (const { row } of lanes) model.free(row);
    if (shared) model.free(shared.row);
  }
}
