import type { Sampler } from "../../trace/sampler.ts";
import { tokenName, type Vocabulary } from "../../trace/text.ts";
import type { Step } from "../../trace/trace.ts";
import { errorMessage } from "../../util/errors.ts";
import { contextFor, type Engine } from "./engine.ts";
import { Generator, type NextToken, type TokenRequest } from "./generator.ts";

const MOST_SCORED_TOKENS = 1000;
/** Resting lanes that stay in the cache. One that has dropped out is read again when it is wanted. */
const SPARE_LANES = 4;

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

/** The generator as Live asks it: by a prompt's text, and with the candidates' names. */
export class LiveModel {
  private readonly generator: Generator;
  private readonly names: Vocabulary = new Map();
  private last?: { prompt: string; room: number; context: number[] };

  constructor(private readonly engine: Engine) {
    this.generator = new Generator(engine, SPARE_LANES);
  }

  /** One step for each lane. `room` is the most tokens that any may come to. */
  async next(prompt: string, room: number, requests: TokenRequest[]): Promise<Written<NextToken>> {
    const context = this.encodeContext(prompt, room);
    const written = await this.generator.next(requests.map((request) => ({ ...request, context })));
    return { written, names: this.nameCandidates(written.map(({ step }) => step)) };
  }

  /** The steps of a given response, once for each sampler. */
  async score(prompt: string, response: string, samplers: Sampler[]): Promise<Written<Step[]>> {
    const tokens = refuseOnError(() => this.engine.tokenizer.encodeText(response));
    if (tokens.length > MOST_SCORED_TOKENS) {
      throw refusal(`the response takes ${tokens.length} tokens; the limit is ${MOST_SCORED_TOKENS}`);
    }
    const written = await this.generator.score(this.encodeContext(prompt, tokens.length), tokens, samplers);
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
