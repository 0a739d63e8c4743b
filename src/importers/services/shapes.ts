// The one list of reply shapes.

import { asObject, asString, type Json } from "../../util/json.ts";
import type { Position, Reply, Shape } from "./reply.ts";
import { geminiShape } from "./shapes/gemini.ts";
import { llamaCppShape } from "./shapes/llama-cpp.ts";
import { ollamaShape } from "./shapes/ollama.ts";
import { choicesShape } from "./shapes/openai-choices.ts";
import { responsesShape } from "./shapes/openai-responses.ts";
import { sglangShape } from "./shapes/sglang.ts";
import { vllmOfflineShape } from "./shapes/vllm-offline.ts";

/** The first that matches a body reads it. */
export const SHAPES: Shape[] = [
  choicesShape,
  sglangShape,
  llamaCppShape,
  responsesShape,
  ollamaShape,
  geminiShape,
  vllmOfflineShape,
];

export const NO_REPLY = `this is neither a trace, which has "steps", nor a reply in a shape that is known`;

export const findShape = (body: Json) => SHAPES.find(({ matches }) => matches(body));

export function requireShape(body: Json): Shape {
  const shape = findShape(body);
  if (!shape) throw new Error(NO_REPLY);
  return shape;
}

/** A body for log-probabilities that stand without the rest of their reply. Its text is beside them, or one level up. */
export function liftBody(part: Json, parent: Json): Json | undefined {
  const texts = [part, parent].flatMap(({ content, text, message }) => [content, text, asObject(message).content]);
  return SHAPES.map(({ lift }) => lift?.(part, texts.map(asString).find(Boolean), parent)).find(Boolean);
}

/** vLLM lists the drawn token first, even before likelier ones, in whichever shape it answers. */
function isDrawnFirst({ drawn, top }: Position): boolean {
  const [first, second, third = -Infinity] = top.slice(0, 3).map(({ value }) => value ?? -Infinity);
  return first === drawn.value && second > first && second >= third;
}

export function readReplies(body: Json, shape = requireShape(body)): Reply[] {
  return [shape.read(body)].flat().map((reply) => ({
    model: asString(body.model),
    ...reply,
    outsider: reply.outsider ?? (reply.positions.some(isDrawnFirst) ? "evicts" : undefined),
  }));
}
