import { type GenerationModel, Generator } from "../models/runtime/generator.ts";
import type { Step } from "../trace/trace.ts";
import { quote, withErrorContext } from "../util/errors.ts";
import type { BatchTurn } from "./schedule.ts";

/** One supplied text, to be read after its prompt's tokens. */
export interface TextJob {
  id: string;
  context: number[];
  tokens: number[];
  temperature: number;
  /** It is `length` if `--max-tokens` left some of the text out. */
  end: "length" | "supplied";
}

/** Reads one text after another, in a turn for each part. */
export async function* scoreTexts(generation: GenerationModel, jobs: Iterable<TextJob>): AsyncGenerator<BatchTurn> {
  const generator = new Generator(generation);
  for (const { id, context, tokens, temperature, end } of jobs) {
    const parts = generator.score(context, tokens, [{ temperature }]);
    const steps: Step[] = [];
    for (;;) {
      const { done, value } = await withErrorContext(`the model failed on ${quote(id)}`, () => parts.next());
      if (done) break;
      steps.push(...value[0]);
      yield { tokens: value[0].length, ended: [] };
    }
    yield { tokens: 0, ended: [{ id, steps, end }] };
  }
}
