import * as z from "zod/mini";
import { quote } from "../../util/errors.ts";
import { validate } from "../../util/validate.ts";
import type { SendRequest } from "./client.ts";
import { llamaCpp } from "./llama-cpp.ts";
import { modelSchema, type Server } from "./server.ts";
import { vllm } from "./vllm.ts";

/** `wanted` picks among several models. A server that has one may know it by any name. */
export async function findServer(
  send: SendRequest,
  wanted: string,
  spellToken: (id: number) => Uint8Array,
): Promise<Server> {
  const { data } = validate(z.object({ data: z.array(modelSchema) }), await send("/v1/models"));
  const isOneModel = new Set(data.map(({ id, root }) => root ?? id)).size === 1;
  const served = data.find(({ id, root }) => [id, root].includes(wanted)) ?? (isOneModel ? data[0] : undefined);
  if (!served)
    throw new Error(`it serves ${data.map(({ id }) => quote(id)).join(", ") || "no model"}; name one with --model`);
  if (served.owned_by === "llamacpp") return llamaCpp(send, served, spellToken);
  if ((served.owned_by ?? "vllm") === "vllm") return vllm(send, served);
  throw new Error(
    `it is neither vLLM nor llama.cpp, but ${quote(served.owned_by ?? "")}; save its replies and import them`,
  );
}
