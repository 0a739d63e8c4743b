// The `RequestOutput` that vLLM's `LLM.generate` returns, saved as JSON.
import { asNumber, asObject, asString, isObject, type Json, requireList } from "../../../util/json.ts";
import { readLogit } from "../../trace-jsonl/values.ts";
import { zipPositions } from "../entries.ts";
import type { Entry, Position, Shape } from "../reply.ts";
import { VLLM } from "./openai-choices.ts";

/** Each position is an object from ids to `{logprob, rank, decoded_token}`, or to the value alone. */
function readPositions({ token_ids, logprobs }: Json): Position[] {
  return zipPositions({ logprobs, token_ids }, ([candidates, drawnId]) => {
    const top = Object.entries(asObject(candidates)).map(([id, given]): Entry => {
      const { logprob, rank, decoded_token } = isObject(given) ? given : ({ logprob: given } as Json);
      return {
        id: Number(id),
        text: asString(decoded_token),
        value: readLogit(logprob, "logprob"),
        rank: asNumber(rank),
      };
    });
    const drawn = top.find(({ id }) => id === drawnId);
    if (!drawn) throw new Error(`its id is not among its "logprobs"`);
    // An object's numeric keys lose their order.
    top.sort((a, b) => (b.value ?? -Infinity) - (a.value ?? -Infinity) || (a.rank ?? 0) - (b.rank ?? 0));
    return { drawn, top };
  });
}

const isOutput = (json: unknown) => isObject(json) && "token_ids" in json && "logprobs" in json;

export const vllmOfflineShape: Shape = {
  matches: ({ outputs }) => Array.isArray(outputs) && outputs.some(isOutput),
  lift: (part) => (isOutput(part) && isObject(Object(part.logprobs)[0]) ? { outputs: [part] } : undefined),
  read: (body) =>
    requireList(body.outputs, "outputs")
      .map(asObject)
      .map((output) => ({
        service: VLLM,
        positions: readPositions(output),
        outsider: "added",
        text: asString(output.text),
        finish: asString(output.finish_reason),
      })),
};
