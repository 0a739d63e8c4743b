// OpenAI's `/v1/responses`.

import { asObject, asString, requireList } from "../../../util/json.ts";
import { chatPositions } from "../entries.ts";
import type { Shape } from "../reply.ts";
import { OPENAI } from "./openai-choices.ts";

export const responsesShape: Shape = {
  writers: ["OpenAI"],
  keys: ["logprobs"],
  matches: (body) => body.object === "response",
  read(body) {
    const parts = requireList(body.output, "output").flatMap((item) =>
      requireList(asObject(item).content, "content").map(asObject),
    );
    return {
      service: OPENAI,
      positions: parts.flatMap((part) => chatPositions(part.logprobs)),
      outsider: "apart",
      text: parts.map((part) => (part.type === "output_text" && asString(part.text)) || "").join(""),
      finish: body.status === "incomplete" ? "length" : "stop",
    };
  },
};
