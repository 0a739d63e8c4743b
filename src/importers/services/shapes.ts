// Which service wrote a reply, and where it put things.
import type { Doubt } from "../../study/caveats.ts";
import { chatPositions, legacyPositions, triplePositions } from "./entries.ts";
import {
  asNumber,
  asObject,
  asString,
  isObject,
  type Json,
  type Position,
  type Reply,
  requireList,
  type Service,
} from "./reply.ts";

const STREAMED = "this is a piece of a streamed reply; save the reply with streaming off";

/** OpenAI does not document whether its values are raw. SGLang's are tempered unless its server is told otherwise. */
const TEMPERED: Partial<Record<Service, boolean>> = { vLLM: false, "llama.cpp": false, Ollama: false, SGLang: true };

/** Each server adds fields of its own to OpenAI's shapes. */
function identifyService(body: Json, choice: Json, { positions }: Pick<Reply, "positions">): Service {
  if ("matched_stop" in choice) return "SGLang";
  if (body.system_fingerprint === "fp_ollama") return "Ollama";
  const [first] = requireList(asObject(choice.logprobs).content, "content");
  if ("timings" in body || "id" in asObject(first)) return "llama.cpp";
  const ownFields = ["stop_reason", "token_ids", "prompt_logprobs"].some((key) => key in choice || key in body);
  // No other service puts the drawn token before a likelier one.
  const drawnFirst = positions.some(
    ({ drawn, top }) => first && top[0]?.value === drawn.value && (top[1]?.value ?? -Infinity) > (drawn.value ?? 0),
  );
  return ownFields || drawnFirst || positions[0]?.drawn.id !== undefined ? "vLLM" : "OpenAI-compatible";
}

/** llama.cpp's `post_sampling_probs`. */
const afterSampling = (entries: unknown): Partial<Reply> =>
  "prob" in asObject(requireList(entries, "probabilities")[0]) ? { tempered: true, doubts: ["masked"] } : {};

/** With `echo`, a legacy reply starts with its prompt, whose first token has no value. Those tokens are no draws. */
function withoutEcho(positions: Position[], written: number | undefined): Position[] {
  if (written !== undefined) return positions.slice(Math.max(0, positions.length - written));
  if (positions[0]?.drawn.value === null && positions[0].top.length === 0) {
    throw new Error("the reply repeats its prompt, and does not say where that ends; ask without echo");
  }
  return positions;
}

function choiceReply(body: Json, choice: Json, alone: boolean): Reply {
  if ("delta" in choice) throw new Error(STREAMED);
  const logprobs = asObject(choice.logprobs);
  const isLegacy = "tokens" in logprobs;
  const written = alone ? asNumber(asObject(body.usage).completion_tokens) : undefined;
  const listed = isLegacy ? legacyPositions(logprobs) : chatPositions(logprobs.content);
  const positions = isLegacy ? withoutEcho(listed, written) : listed;
  const service = identifyService(body, choice, { positions });
  // Other hosts of OpenAI's shape may truncate by default, and Ollama's has no field to stop that.
  const isOpenAi = "service_tier" in body || /^(gpt-(?!oss)|chatgpt|o\d|davinci|babbage|ft:)/.test(`${body.model}`);
  const doubts: (Doubt | false)[] = [
    isLegacy && positions[0]?.drawn.id === undefined && "merged",
    (service === "Ollama" || (service === "OpenAI-compatible" && !isOpenAi)) && "unstated",
  ];
  return {
    service,
    positions,
    index: asNumber(choice.index),
    outsider: isLegacy && service !== "SGLang" ? "added" : service === "vLLM" ? "evicts" : "apart",
    tempered: TEMPERED[service],
    doubts: doubts.filter((doubt) => doubt !== false),
    text: positions.length < listed.length ? undefined : asString(choice.text ?? asObject(choice.message).content),
    finish: asString(choice.finish_reason),
    written,
    ...afterSampling(logprobs.content),
  };
}

function responsesReply(body: Json): Reply {
  const parts = requireList(body.output, "output").flatMap((item) =>
    requireList(asObject(item).content, "content").map(asObject),
  );
  return {
    service: "OpenAI-compatible",
    positions: parts.flatMap((part) => chatPositions(part.logprobs)),
    outsider: "apart",
    text: parts.map((part) => (part.type === "output_text" && asString(part.text)) || "").join(""),
    finish: body.status === "incomplete" ? "length" : "stop",
  };
}

function llamaReply(body: Json): Reply {
  if (body.stop === false) throw new Error(STREAMED);
  return {
    service: "llama.cpp",
    positions: chatPositions(body.completion_probabilities),
    outsider: "apart",
    tempered: false,
    text: asString(body.content),
    finish: body.stop_type === "limit" ? "length" : asString(body.stop_type),
    written: asNumber(body.tokens_predicted),
    ...afterSampling(body.completion_probabilities),
  };
}

function sglangReply(body: Json, meta: Json): Reply {
  return {
    service: "SGLang",
    positions: triplePositions(meta),
    outsider: "apart",
    tempered: true,
    text: asString(body.text),
    finish: asString(asObject(meta.finish_reason).type),
    written: asNumber(meta.completion_tokens),
  };
}

/** Ollama streams by default, so its reply may be in pieces, of which the last is `done`. */
export function ollamaReply(pieces: Json[]): Reply {
  const last = pieces[pieces.length - 1];
  return {
    service: "Ollama",
    positions: pieces.flatMap((piece) => chatPositions(piece.logprobs)),
    outsider: "apart",
    tempered: false,
    text: pieces.map((piece) => asString(piece.response ?? asObject(piece.message).content) ?? "").join(""),
    finish: asString(last.done_reason),
    model: asString(last.model),
    written: asNumber(last.eval_count),
  };
}

function readShape(body: Json): Reply[] {
  const { choices, meta_info: meta } = body;
  if (Array.isArray(choices)) return choices.map((choice) => choiceReply(body, asObject(choice), choices.length === 1));
  if (isObject(meta)) return [sglangReply(body, meta)];
  if ("completion_probabilities" in body || "stop_type" in body) return [llamaReply(body)];
  if (body.object === "response") return [responsesReply(body)];
  throw new Error(
    `this is neither a trace, which has "steps", nor a reply of OpenAI, vLLM, SGLang, llama.cpp or Ollama`,
  );
}

/** One reply for each of the body's choices. */
export function readReplies(body: Json): Reply[] {
  return readShape(body).map((reply) => ({ ...reply, model: asString(body.model) }));
}
