// Ollama's own `/api/generate` and `/api/chat`. They stream by default, so a reply may be in pieces.
import { asNumber, asObject, asString } from "../../../util/json.ts";
import { readChatPositions } from "../entries.ts";
import type { Service, Shape } from "../reply.ts";

export const OLLAMA: Service = { name: "Ollama", tempered: false, defaultCuts: ["top_k", "top_p"] };

export const ollamaShape: Shape = {
  matches: (body) =>
    typeof body.done === "boolean" &&
    (typeof (body.response ?? asObject(body.message).content) === "string" ||
      "logprobs" in body ||
      "eval_count" in body),
  continues: (body) => !body.done,
  read: (body) => ({
    service: OLLAMA,
    positions: readChatPositions(body.logprobs),
    text: asString(body.response ?? asObject(body.message).content),
    finish: asString(body.done_reason),
    written: asNumber(body.eval_count),
  }),
};
