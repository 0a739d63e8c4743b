import { quote } from "../../util/errors.ts";
import type { SendRequest } from "../../util/node/json-client.ts";
import type { CaptureOptions } from "../source.ts";
import { llamaCpp } from "./llama-cpp.ts";
import { listModels, type Server } from "./server.ts";
import type { Speller } from "./traces.ts";
import { vllm } from "./vllm.ts";

/** Unless `serverModel` names one, a server that has a single model may know it by any name. */
export async function findServer(
  send: SendRequest,
  { model, serverModel }: CaptureOptions,
  speller: Speller,
): Promise<Server> {
  const models = await listModels(send);
  const takesAny = !serverModel && new Set(models.map(({ id, root }) => root ?? id)).size === 1;
  const named = models.find(({ id, root }) => [id, root].includes(serverModel ?? model));
  const served = named ?? (takesAny ? models[0] : undefined);
  if (!served) {
    const names = models.map(({ id }) => JSON.stringify(id)).join(", ");
    throw new Error(names ? `it serves ${names}; name one with --server-model` : "it serves no model");
  }
  if (served.owned_by === "llamacpp") return llamaCpp(send, served.id, speller);
  if ((served.owned_by ?? "vllm") === "vllm") return vllm(send, served);
  throw new Error(
    `it is neither vLLM nor llama.cpp, but ${quote(served.owned_by ?? "")}; save its replies and import them`,
  );
}
