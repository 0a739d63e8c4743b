// OpenAI's chat and legacy completions, which every other server offers too.

import { asNumber, asObject, asString, isObject, type Json, requireList } from "../../../util/json.ts";
import { readLogit } from "../../trace-jsonl/values.ts";
import { chatPositions, eachPosition, readEntry, requireEqualLists } from "../entries.ts";
import { type Position, type Reply, type Service, type Shape, STREAMED } from "../reply.ts";
import { isAfterSampling, LLAMA_CPP } from "./llama-cpp.ts";
import { OLLAMA } from "./ollama.ts";
import { SGLANG } from "./sglang.ts";

export const OPENAI: Service = { name: "OpenAI-compatible", defaultCuts: [] };
const VLLM: Service = { name: "vLLM", tempered: false, defaultCuts: ["top_k", "top_p"] };

/** Each server adds fields of its own to OpenAI's shapes. */
function identifyService(body: Json, choice: Json, positions: Position[]): Service {
  if ("matched_stop" in choice) return SGLANG;
  // In this shape Ollama has no field that stops its truncation.
  if (body.system_fingerprint === "fp_ollama") return { ...OLLAMA, defaultCuts: "unknown" };
  const [first] = requireList(asObject(choice.logprobs).content, "content");
  if ("timings" in body || "id" in asObject(first)) return LLAMA_CPP;
  const ownFields = ["stop_reason", "token_ids", "prompt_logprobs"].some((key) => key in choice || key in body);
  // No other service puts the drawn token before a likelier one.
  const drawnFirst = positions.some(
    ({ drawn, top }) => first && top[0]?.value === drawn.value && (top[1]?.value ?? -Infinity) > (drawn.value ?? 0),
  );
  if (ownFields || drawnFirst || positions[0]?.drawn.id !== undefined) return VLLM;
  const isOpenAi = "service_tier" in body || /^(gpt-(?!oss)|chatgpt|o\d|davinci|babbage|ft:)/.test(`${body.model}`);
  return isOpenAi ? OPENAI : { ...OPENAI, defaultCuts: "unknown" };
}

/** `{tokens, token_logprobs, top_logprobs}`, where each position's candidates are an object keyed by text. */
function legacyPositions({ tokens, token_logprobs, top_logprobs }: Json): Position[] {
  const [drawn, values, tops] = requireEqualLists({ tokens, token_logprobs, top_logprobs });
  return eachPosition(drawn, (token, i) => {
    if (tops[i] && !isObject(tops[i])) throw new Error(`"top_logprobs" must hold objects`);
    return {
      drawn: readEntry(token, readLogit(values[i], "token_logprobs")),
      top: Object.entries(asObject(tops[i])).map(([text, value]) => readEntry(text, readLogit(value, "top_logprobs"))),
    };
  });
}

/** With `echo`, a legacy reply starts with its prompt, whose first token has no value. Those tokens are no draws. */
function withoutEcho(positions: Position[], written: number | undefined): Position[] {
  if (written !== undefined) return positions.slice(Math.max(0, positions.length - written));
  if (positions[0]?.drawn.value === null && positions[0].top.length === 0) {
    throw new Error("the reply repeats its prompt, and does not say where that ends; ask without echo");
  }
  return positions;
}

function readChoice(body: Json, choice: Json, alone: boolean): Reply {
  if ("delta" in choice) throw new Error(STREAMED);
  const logprobs = asObject(choice.logprobs);
  const isLegacy = "tokens" in logprobs;
  const written = alone ? asNumber(asObject(body.usage).completion_tokens) : undefined;
  const listed = isLegacy ? legacyPositions(logprobs) : chatPositions(logprobs.content);
  const positions = isLegacy ? withoutEcho(listed, written) : listed;
  const service = identifyService(body, choice, positions);
  return {
    service,
    positions,
    index: asNumber(choice.index),
    outsider: isLegacy && service !== SGLANG ? "added" : service === VLLM ? "evicts" : "apart",
    masked: isAfterSampling(logprobs.content),
    merged: isLegacy && positions[0]?.drawn.id === undefined,
    text: positions.length < listed.length ? undefined : asString(choice.text ?? asObject(choice.message).content),
    finish: asString(choice.finish_reason),
    written,
  };
}

export const choicesShape: Shape = {
  writers: ["OpenAI", "vLLM"],
  keys: ["choices"],
  settingsKey: "extra_body",
  matches: (body) => Array.isArray(body.choices),
  read: (body) =>
    requireList(body.choices, "choices").map((choice, _, all) => readChoice(body, asObject(choice), all.length === 1)),
};
