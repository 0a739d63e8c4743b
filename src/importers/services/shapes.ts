// The one list of reply shapes.

import { asString, type Json } from "../../util/json.ts";
import type { Reply, Shape } from "./reply.ts";
import { llamaCppShape } from "./shapes/llama-cpp.ts";
import { ollamaShape } from "./shapes/ollama.ts";
import { choicesShape } from "./shapes/openai-choices.ts";
import { responsesShape } from "./shapes/openai-responses.ts";
import { sglangShape } from "./shapes/sglang.ts";

/** The first that matches a body reads it. */
export const SHAPES: Shape[] = [choicesShape, sglangShape, llamaCppShape, responsesShape, ollamaShape];

export function findShape(body: Json): Shape {
  const shape = SHAPES.find(({ matches }) => matches(body));
  if (shape) return shape;
  const writers = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
    new Set(SHAPES.flatMap(({ writers }) => writers)),
  );
  throw new Error(`this is neither a trace, which has "steps", nor a reply of ${writers}`);
}

export function readReplies(body: Json, earlier: Json[] = []): Reply[] {
  return [findShape(body).read(body, earlier)].flat().map((reply) => ({ ...reply, model: asString(body.model) }));
}
