import { randomStream } from "../../math/random.ts";
import { tokenName, type Vocabulary } from "../../trace/text.ts";
import type { Sampler, Step } from "../../trace/trace.ts";
import { errorMessage, withErrorContext } from "../../util/errors.ts";
import { stepFrom } from "./draw.ts";
import { contextFor, type Engine } from "./engine.ts";
import { SequenceCache } from "./sequence-cache.ts";

/** Positions scored in one call of the model. Each returns logits for the whole vocabulary. */
const SCORED_TOGETHER = 64;
const MOST_SCORED_TOKENS = 1000;

/** A request for the next token of one lane. */
export interface TokenRequest {
  /** The lane's tokens so far. */
  tokens: number[];
  sampler: Sampler;
  seed: number;
  /** With the seed and the position it picks the random stream, so that no pause or fault changes a draw. */
  stream: string;
  /** The token to take, in place of a draw. */
  pick?: number;
}

/** New steps, with the names of their candidates. */
export interface Written<T> {
  written: T[];
  names: [id: number, name: string][];
}

/** An error of this name is about the input. It leaves the model sound. */
const refusal = (error: unknown) => Object.assign(new Error(errorMessage(error)), { name: "Refusal" });

function refuseOnError<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw refusal(error);
  }
}

/** What Live asks of a model. It keeps nothing of a run but a cache, so a new one can take over at any token. */
export class LiveModel {
  private readonly lanes: SequenceCache;
  private readonly names: Vocabulary = new Map();
  private last?: { prompt: string; room: number; context: number[] };

  constructor(private readonly engine: Engine) {
    this.lanes = new SequenceCache(engine.model);
  }

  /** One step for each lane. `room` is the most tokens that any may come to. */
  async next(prompt: string, room: number, asks: TokenRequest[]): Promise<Written<{ step: Step; isEnd: boolean }>> {
    const { spellToken, stopIds } = this.engine;
    const context = this.encodeContext(prompt, room);
    const logits = await this.lanes.logitsAfter(asks.map(({ tokens }) => [...context, ...tokens]));
    const steps = asks.map(({ tokens, sampler, seed, stream, pick }, i) =>
      withErrorContext(`the model failed at token ${tokens.length + 1}`, () =>
        stepFrom(logits[i], sampler, pick ?? randomStream(seed, `${stream}/${tokens.length}`), spellToken),
      ),
    );
    return {
      written: steps.map((step) => ({ step, isEnd: stopIds.includes(step.id) })),
      names: this.nameCandidates(steps),
    };
  }

  /** The steps of a given response, once for each sampler. */
  async score(prompt: string, response: string, samplers: Sampler[]): Promise<Written<Step[]>> {
    const { model, tokenizer, spellToken } = this.engine;
    const tokens = refuseOnError(() => tokenizer.encodeText(response));
    if (tokens.length > MOST_SCORED_TOKENS) {
      throw refusal(`the response takes ${tokens.length} tokens; the limit is ${MOST_SCORED_TOKENS}`);
    }
    const context = this.encodeContext(prompt, tokens.length);
    await this.lanes.logitsAfter([]);
    const written = samplers.map((): Step[] => []);
    const row = model.open();
    const record = (logits: Float32Array, count: number) => {
      const size = logits.length / count;
      for (let i = 0; i < count; i++) {
        const [own, id] = [logits.subarray(i * size, (i + 1) * size), tokens[written[0].length]];
        for (const [lane, sampler] of samplers.entries()) written[lane].push(stepFrom(own, sampler, id, spellToken));
      }
    };
    record((await model.feed([{ row, tokens: context }]))[0], 1);
    for (let start = 0; start < tokens.length - 1; start += SCORED_TOGETHER) {
      const part = tokens.slice(start, Math.min(start + SCORED_TOGETHER, tokens.length - 1));
      record((await model.feed([{ row, tokens: part }], "all"))[0], part.length);
    }
    model.free(row);
    return { written, names: this.nameCandidates(written.flat()) };
  }

  private encodeContext(prompt: string, room: number): number[] {
    if (this.last?.prompt === prompt && this.last.room === room) return this.last.context;
    const context = refuseOnError(() => contextFor(this.engine.tokenizer, this.engine.contextLength, prompt, room));
    this.last = { prompt, room, context };
    return context;
  }

  private nameCandidates(steps: Step[]): [number, string][] {
    const ids = new Set<number>();
    for (const step of steps) for (const id of step.ids) ids.add(id);
    return [...ids].map((id) => {
      const name = this.names.get(id) ?? tokenName(this.engine.spellToken(id));
      this.names.set(id, name);
      return [id, name];
    });
  }
}
