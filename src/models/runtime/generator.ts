import { type Random, randomStreams } from "../../math/random.ts";
import type { Sampler } from "../../trace/sampler.ts";
import type { Step } from "../../trace/trace.ts";
import { withErrorContext } from "../../util/errors.ts";
import { stepFrom } from "./draw.ts";
import type { LanguageModel } from "./language-model.ts";
import { SequenceCache } from "./sequence-cache.ts";

/** Raise this when a seed comes to draw other tokens, so that a capture is never continued with other draws. */
export const DRAWS_VERSION = 2;

/** Positions scored in one call of the model. Each returns logits for the whole vocabulary. */
const SCORED_TOGETHER = 64;

/** A model, with what generating needs of its tokenizer. */
export interface GenerationModel {
  model: LanguageModel;
  spellToken(id: number): Uint8Array;
  stopIds: readonly number[];
}

/** A request for the next token of one trace. */
export interface TokenRequest {
  /** The trace's tokens so far. */
  tokens: readonly number[];
  /** How many of the first tokens a person supplied. They are read at once, with the prompt. */
  supplied?: number;
  sampler: Sampler;
  seed: number;
  /** Tells the traces of one prompt apart, as in `@0.8` for the first at that temperature and `@0.8-2` for the second. */
  stream: string;
  /** The token to take, in place of a draw. */
  pick?: number;
}

export interface NextToken {
  step: Step;
  /** Whether the model has ended its reply. */
  isEnd: boolean;
}

/**
 * Writes the next token, for capture and for Live. A draw depends on the prompt, the request and the device alone, since
 * each position has a random stream of its own. So no pause, fault or neighbour in the batch changes a trace, and a new
 * generator can take over at any token.
 */
export class Generator {
  private readonly cache: SequenceCache;
  /** A stream's name begins with the prompt's tokens, which are too many to hash at every position. */
  private readonly streams = new WeakMap<readonly number[], { seed: number; open: (rest: string) => Random }>();

  /** `spares` is the number of resting traces to keep in the cache. */
  constructor(
    private readonly generation: GenerationModel,
    spares = 0,
  ) {
    this.cache = new SequenceCache(generation.model, spares);
  }

  /** One step for each request. Its `context` is the prompt's tokens, and its `name` stands in any error. */
  async next(requests: (TokenRequest & { context: readonly number[]; name?: string })[]): Promise<NextToken[]> {
    const { spellToken, stopIds } = this.generation;
    const logits = await this.cache.logitsAfter(
      requests.map(({ context, tokens, supplied }) =>
        supplied
          ? { context: [...context, ...tokens.slice(0, supplied)], tokens: tokens.slice(supplied) }
          : { context, tokens },
      ),
    );
    return requests.map(({ context, tokens, sampler, seed, stream, pick, name = stream }, i) => {
      const choice = pick ?? this.openStream(context, seed, `${stream}/${tokens.length}`);
      const step = withErrorContext(`the model failed at position ${tokens.length} of ${name}`, () =>
        stepFrom(logits[i], sampler, choice, spellToken),
      );
      return { step, isEnd: stopIds.includes(step.id) };
    });
  }

  /** Reads a supplied text a part at a time, and yields that part's steps once for each sampler. */
  async *score(context: readonly number[], tokens: readonly number[], samplers: Sampler[]): AsyncGenerator<Step[][]> {
    const { model, spellToken } = this.generation;
    this.cache.clear();
    const record = (logits: Float32Array, ids: readonly number[]) => {
      const size = logits.length / ids.length;
      return samplers.map((sampler) =>
        ids.map((id, i) => stepFrom(logits.subarray(i * size, (i + 1) * size), sampler, id, spellToken)),
      );
    };
    const row = model.open();
    try {
      yield record((await model.feed([{ row, tokens: context }]))[0], tokens.slice(0, 1));
      for (let start = 1; start < tokens.length; start += SCORED_TOGETHER) {
        const ids = tokens.slice(start, start + SCORED_TOGETHER);
        const before = tokens.slice(start - 1, start - 1 + ids.length);
        yield record((await model.feed([{ row, tokens: before }], "all"))[0], ids);
      }
    } finally {
      model.free(row);
    }
  }

  private openStream(context: readonly number[], seed: number, name: string): Random {
    let streams = this.streams.get(context);
    if (streams?.seed !== seed) {
      streams = { seed, open: randomStreams(seed, `${context}`) };
      this.streams.set(context, streams);
    }
    return streams.open(name);
  }

  /** Frees all that it holds of the model's cache. */
  clear(): void {
    this.cache.clear();
  }
}
