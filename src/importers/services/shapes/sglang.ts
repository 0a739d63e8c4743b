// SGLang's own `/generate`.
import { asNumber, asObject, asString, isObject, type Json, requireList } from "../../../util/json.ts";
import { readLogit } from "../../trace-jsonl/values.ts";
import { zipPositions } from "../entries.ts";
import type { Entry, Position, Service, Shape } from "../reply.ts";

/** Its values are tempered unless its server is told otherwise. */
export const SGLANG: Service = { name: "SGLang", tempered: true, defaultCuts: ["top_k", "top_p"] };

function readTriple(triple: unknown): Entry {
  const [value, id, text] = requireList(triple, "logprobs");
  if (typeof id !== "number") throw new Error("a token has no id");
  return { id, text: asString(text), value: readLogit(value, "logprob") };
}

function readPositions({ output_token_logprobs, output_top_logprobs }: Json): Position[] {
  return zipPositions({ output_token_logprobs, output_top_logprobs }, ([drawn, top]) => ({
    drawn: readTriple(drawn),
    top: requireList(top, "top_logprobs").map(readTriple),
  }));
}

const countTokens = ({ meta_info }: Json) => requireList(asObject(meta_info).output_token_logprobs, "logprobs").length;

export const sglangShape: Shape = {
  matches: (body) => isObject(body.meta_info),
  continues: (body) => asObject(body.meta_info).finish_reason === null,
  // With `--incremental-streaming-output` a piece holds only what is new, though it counts all tokens.
  replaces: (piece, whole) => countTokens(whole) + countTokens(piece) !== asObject(piece.meta_info).completion_tokens,
  read(body) {
    const meta = asObject(body.meta_info);
    return {
      service: SGLANG,
      positions: readPositions(meta),
      text: asString(body.text),
      finish: asString(asObject(meta.finish_reason).type),
      written: asNumber(meta.completion_tokens),
    };
  },
};
