import { type GenerationModel, Generator } from "../models/runtime/generator.ts";
import type { Step } from "../trace/trace.ts";
import { addErrorContext, quote } from "../util/errors.ts";
import type { BatchTurn } from "./schedule.ts";

/** One supplied text, to be read after its prompt's tokens. */
export interface TextJob {
  id: string;
  context: number[];
  tokens: number[];
  temperature: number;
}

/** Reads one text after another, in a turn for each part. */
export async function* scoreTexts(generation: GenerationModel, jobs: Iterable<TextJob>): AsyncGenerator<BatchTurn> {
  const generator = new Generator(generation);
  for (const { id, context, tokens, temperature } of jobs) {
    const steps: Step[] = [];
    try {
      for await (const [part] of generator.score(context, tokens, [{ temperature }])) {
        steps.push(...part);
        yield { tokens: part.length, ended: [] };
      }
    } catch (error) {
      throw addErrorContext(`the model failed on ${quote(id)}`, error);
    }
    yield { tokens: 0, ended: [{ id, steps }] };
  }
}
