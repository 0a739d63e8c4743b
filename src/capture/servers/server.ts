// What capturing needs of a server.
import * as z from "zod/mini";
import type { Reply } from "../../importers/services/reply.ts";
import type { Sampler } from "../../trace/sampler.ts";
import type { SendRequest } from "../../util/node/json-client.ts";
import { validate } from "../../util/validate.ts";

export interface Request {
  context: readonly number[];
  sampler: Sampler;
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
  /** Why it cannot make these cuts as docs/method.md defines them, if it cannot. */
  findObstacle?(sampler: Sampler): string | undefined;
  /** How many requests keep it busy. */
  concurrency: number;
  /** What to change when the probe finds a fault. */
  remedies: Record<"candidates" | "raw" | "tail" | "cuts", string>;
  tokenize(text: string): Promise<unknown>;
  /** Draws with the request's cuts and no others. The reply has ids, and a position for each token. */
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

export async function listModels(send: SendRequest): Promise<ServedModel[]> {
  return validate(z.object({ data: z.array(modelSchema) }), await send("/v1/models")).data;
}
