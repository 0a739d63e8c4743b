// What capturing needs of a server, and which one it is.
import * as z from "zod/mini";
import { quote } from "../core/errors.ts";
import { validate } from "../core/validate.ts";
import type { Reply } from "../study/replies/reply.ts";
import type { Ask } from "./client.ts";
import { llamaCpp } from "./llama-cpp.ts";
import { vllm } from "./vllm.ts";

export interface Request {
  context: readonly number[];
  temperature: number;
  k: number;
  maxNewTokens: number;
  seed: number;
}

export interface Server {
  name: "vLLM" | "llama.cpp";
  /** As the server names it, and the most tokens that it holds for one trace. */
  model: string;
  contextLength?: number;
  /** What else tells its model from another of that name. */
  facts?: { model_bytes?: number };
  /** Those that it draws at as asked, if not all. */
  temperatures?: [least: number, most: number];
  /** How many requests keep it busy. */
  concurrency: number;
  /** What to change when the probe finds a fault. */
  remedies: Record<"candidates" | "raw" | "tail", string>;
  tokenize(text: string): Promise<unknown>;
  /** Draws from the whole vocabulary. The reply has ids, and a position for each token. */
  complete(request: Request): Promise<Reply>;
}

const modelSchema = z.object({
  id: z.string(),
  owned_by: z.nullish(z.string()),
  root: z.nullish(z.string()),
  max_model_len: z.nullish(z.number()),
  meta: z.nullish(z.object({ n_vocab: z.nullish(z.int()), size: z.nullish(z.number()) })),
});
export type ServedModel = z.infer<typeof modelSchema>;

/** `wanted` picks among several models. A server that has one may know it by any name. */
export async function findServer(ask: Ask, wanted: string, bytesOf: (id: number) => Uint8Array): Promise<Server> {
  const { data } = validate(z.object({ data: z.array(modelSchema) }), await ask("/v1/models"));
  const isOneModel = new Set(data.map(({ id, root }) => root ?? id)).size === 1;
  const served = data.find(({ id, root }) => [id, root].includes(wanted)) ?? (isOneModel ? data[0] : undefined);
  if (!served)
    throw new Error(`it serves ${data.map(({ id }) => quote(id)).join(", ") || "no model"}; name one with --model`);
  if (served.owned_by === "llamacpp") return llamaCpp(ask, served, bytesOf);
  if ((served.owned_by ?? "vllm") === "vllm") return vllm(ask, served);
  throw new Error(
    `it is neither vLLM nor llama.cpp, but ${quote(served.owned_by ?? "")}; save its replies and import them`,
  );
}
