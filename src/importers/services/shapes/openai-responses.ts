// OpenAI's `/v1/responses`.
import { asObject, asString, requireList } from "../../../util/json.ts";
import { readChatPositions } from "../entries.ts";
import type { Shape } from "../reply.ts";
import { guessOpenAi } from "./openai-choices.ts";

const LAST_EVENTS = ["response.completed", "response.incomplete", "response.failed"];

export const responsesShape: Shape = {
  matches: (body) => body.object === "response" || !!asString(body.type)?.startsWith("response."),
  continues: (body) => body.object !== "response",
  trimPiece(body) {
    if (body.object === "response") return body;
    if (LAST_EVENTS.includes(`${body.type}`)) return { ...asObject(body.response), object: "response" };
    return body.type === "response.output_text.delta" ? { logprobs: body.logprobs } : {};
  },
  read(body) {
    const parts = requireList(body.output, "output").flatMap((item) =>
      requireList(asObject(item).content, "content").map(asObject),
    );
    const positions = parts.flatMap((part) => readChatPositions(part.logprobs));
    return {
      service: guessOpenAi(body),
      // A stream's last event may leave out what its deltas gave.
      positions: positions.length > 0 ? positions : readChatPositions(body.logprobs),
      text: parts.map((part) => (part.type === "output_text" && asString(part.text)) || "").join(""),
      finish: body.status === "incomplete" ? "length" : "stop",
    };
  },
};
