import type { Framing } from "../../trace/framing.ts";
import type { Sampler } from "../../trace/sampler.ts";
import { tokenName, type Vocabulary } from "../../trace/text.ts";
import type { Step } from "../../trace/trace.ts";
import { errorMessage } from "../../util/errors.ts";
import type { Engine } from "./engine.ts";
import { Generator, type NextToken, type TokenRequest } from "./generator.ts";
import { contextFor } from "./tokenizer.ts";

const MOST_SCORED_TOKENS = 1000;
/** Resting lanes that stay in the cache. One that has dropped out is read again when it is wanted. */
const SPARE_LANES = 4;

/** New steps, with the names of their candidates, and the prompt as the model was shown it. */
export interface Written<T> {
  written: T[];
  names: [id: number, name: string][];
  context: string;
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
  private last?: { key: string; context: number[]; text: string };

  constructor(private readonly engine: Engine) {
    this.generator = new Generator(engine, SPARE_LANES);
  }

  /** One step for each lane. `room` is the most tokens that any may come to. */
  async next(prompt: string, room: number, requests: TokenRequest[], framing?: Framing): Promise<Written<NextToken>> {
    const { context, text } = this.encodeContext(prompt, room, framing);
    const written = await this.generator.next(requests.map((request) => ({ ...request, context })));
    return { written, names: this.nameCandidates(written.map(({ step }) => step)), context: text };
  }

  /** The steps of a given response, once for each sampler. */
  async score(prompt: string, response: string, samplers: Sampler[], framing?: Framing): Promise<Written<Step[]>> {
    const { tokenizer } = this.engine;
    const before = refuseOnError(() => tokenizer.spellTokens(tokenizer.encodePrompt(prompt, framing)));
    const tokens = refuseOnError(() => tokenizer.encodeText(response, { before }));
    if (tokens.length > MOST_SCORED_TOKENS) {
      throw refusal(`the response takes ${tokens.length} tokens; the limit is ${MOST_SCORED_TOKENS}`);
    }
    const { context, text } = this.encodeContext(prompt, tokens.length, framing);
    const written = samplers.map((): Step[] => []);
    for await (const part of this.generator.score(context, tokens, samplers)) {
      for (const [lane, steps] of part.entries()) written[lane].push(...steps);
    }
    return { written, names: this.nameCandidates(written.flat()), context: text };
  }

  private encodeContext(prompt: string, room: number, framing?: Framing) {
    const key = JSON.stringify([prompt, room, framing]);
    if (this.last?.key === key) return this.last;
    const { tokenizer, contextLength } = this.engine;
    const context = refuseOnError(() => contextFor(tokenizer, contextLength, prompt, room, framing));
    this.last = { key, context, text: tokenizer.spellTokens(context) };
    return this.last;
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
