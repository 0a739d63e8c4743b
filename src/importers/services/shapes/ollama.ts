// Ollama's own `/api/generate` and `/api/chat`. They stream by default, so a reply may be in pieces.

import { asNumber, asObject, asString } from "../../../util/json.ts";
import { chatPositions } from "../entries.ts";
import type { Service, Shape } from "../reply.ts";

export const OLLAMA: Service = { name: "Ollama", tempered: false, defaultCuts: ["top_k", "top_p"] };

export const ollamaShape: Shape = {
  writers: ["Ollama"],
  keys: ["done"],
  settingsKey: "options",
  matches: (body) => typeof body.done === "boolean",
  continues: (body) => !body.done,
  read(last, earlier) {
    const pieces = [...earlier, last];
    return {
      service: OLLAMA,
      positions: pieces.flatMap((piece) => chatPositions(piece.logprobs)),
      outsider: "apart",
      text: pieces.map((piece) => asString(piece.response ?? asObject(piece.message).content) ?? "").join(""),
      finish: asString(last.done_reason),
      written: asNumber(last.eval_count),
    };
  },
};
