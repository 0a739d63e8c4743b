// No test here can try every GPU and driver, so a model proves itself on the device before it draws anything.
import { mean } from "../../math/aggregates.ts";
import { logSoftmaxAt } from "../../math/divergence.ts";
import { Histogram } from "../../math/histogram.ts";
import type { KnownAnswer, KnownAnswers } from "../card.ts";
import type { Engine } from "./engine.ts";
import { type Sequence, SequenceCache } from "./sequence-cache.ts";

const PASSAGE =
  "Go on with this story. The ferry left at six, as it did every morning, and the old man who sold the tickets watched " +
  "it from his window. He had never been across the water himself. When people asked him why, he said that somebody had " +
  "to stay and count the ones who came back. One day in March, more came back than had gone, and he did not know what " +
  "to write in his book.";
/** Past the lengths at which WebGPU's attention changes its kernel (32) and starts a second tile (64). */
const CONTEXT_TOKENS = 66;
const SCORED_TOKENS = 32;
const CANDIDATES = 20;
/** The mean KL allowed, in nats. Floats differ only in the order of their sums; coarser arithmetic rounds as well. */
const BOUNDS = { float: 0.0005, coarse: 0.03 };

const encodePassage = ({ knownPrompt, tokenizer }: Engine) => knownPrompt ?? tokenizer.encodePrompt(PASSAGE);

/** What Live asks in turn: a prompt for three lanes, two steps of them all, and a step of one alone. */
function listTurns(engine: Engine): Sequence[][] {
  const passage = encodePassage(engine);
  const context = passage.slice(0, Math.min(CONTEXT_TOKENS, engine.contextLength - 3));
  const lane = (skipped: number, length: number) => ({
    context,
    tokens: passage.slice(context.length + skipped).slice(0, length),
  });
  return [...[0, 1, 2].map((length) => [0, 1, 2].map((skipped) => lane(skipped, length))), [lane(1, 3)]];
}

async function readLogits({ model }: Engine, turns: Sequence[][]): Promise<Float32Array[]> {
  const cache = new SequenceCache(model);
  const logits: Float32Array[] = [];
  for (const turn of turns) logits.push(...(await cache.logitsAfter(turn)));
  cache.clear();
  return logits;
}

/** The start of the passage, as a text that is scored after a prompt of one token. */
function scoredSequence(engine: Engine): Sequence {
  const [first, ...rest] = encodePassage(engine);
  return { context: [first], tokens: rest.slice(0, SCORED_TOKENS) };
}

/** The logits of every turn, and last those at the end of the scored text, whose tokens are read together. */
async function readAsLiveDoes(engine: Engine): Promise<Float32Array[]> {
  const [{ model }, { context, tokens }] = [engine, scoredSequence(engine)];
  const row = model.open();
  await model.feed([{ row, tokens: context }]);
  const [scored] = await model.feed([{ row, tokens }], "all");
  model.free(row);
  return [...(await readLogits(engine, listTurns(engine))), scored.subarray(-scored.length / tokens.length)];
}

function toAnswer(logits: Float32Array): KnownAnswer {
  const ids = [...new Histogram().fill(logits).record(0, CANDIDATES).ids];
  return { ids, logprobs: logSoftmaxAt(logits, ids).map((value) => Number(value.toFixed(5))) };
}

/** KL(known ‖ found), with all tokens past the known candidates taken as one. */
function measureDivergence({ ids, logprobs }: KnownAnswer, logits: Float32Array): number {
  const withRest = (logs: number[]) => {
    const shares = logs.map(Math.exp);
    // The floor hides the rounding of the stored values.
    return [...shares, Math.max(1e-4, 1 - shares.reduce((sum, share) => sum + share))];
  };
  const [known, found] = [withRest(logprobs), withRest(logSoftmaxAt(logits, ids))];
  return known.reduce((sum, p, i) => sum + (p && p * Math.log(p / found[i])), 0);
}

/** The answers to store with a model. `engine` must be one that is known to be right. */
export async function computeKnownAnswers(engine: Engine): Promise<KnownAnswers> {
  return { known_answers: (await readAsLiveDoes(engine)).map(toAnswer), known_prompt: encodePassage(engine) };
}

/** The engine's own answers when it reads the prompt token by token, in a single lane. */
async function answerStepByStep(engine: Engine): Promise<KnownAnswer[]> {
  const alone = ({ context, tokens }: Sequence) => [
    { context: context.slice(0, 1), tokens: [...context.slice(1), ...tokens] },
  ];
  return (await readLogits(engine, [...listTurns(engine).flat(), scoredSequence(engine)].map(alone))).map(toAnswer);
}

/** Gives the engine's mean KL from its known answers, or lacking those from itself. Too much is a `WrongNumbers` error. */
export async function checkEngine(engine: Engine): Promise<number> {
  const { knownAnswers, usesFloats } = engine;
  const found = await readAsLiveDoes(engine);
  const wrong = (message: string) => Object.assign(new Error(message), { name: "WrongNumbers" });
  if (!found.every((logits) => logits.every(Number.isFinite)))
    throw wrong("on a test prompt the logits are not all finite");
  const known = knownAnswers ?? (await answerStepByStep(engine));
  const divergence = mean(known.map((answer, i) => measureDivergence(answer, found[i])));
  const bound = usesFloats ? BOUNDS.float : BOUNDS.coarse;
  if (divergence <= bound) return divergence;
  const reference = knownAnswers ? "the model’s known answers" : "those that it gives token by token";
  throw wrong(
    `its probabilities on a test prompt are ${divergence.toPrecision(2)} nats from ${reference}, where ${bound} is allowed`,
  );
}
