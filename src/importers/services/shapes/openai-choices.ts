// OpenAI's chat and legacy completions, which every other server offers too.
import { asNumber, asObject, asString, isObject, type Json, requireList } from "../../../util/json.ts";
import { readLogit } from "../../trace-jsonl/values.ts";
import { readChatPositions, readEntry, zipPositions } from "../entries.ts";
import type { Position, Reply, Service, Shape } from "../reply.ts";
import { isAfterSampling, LLAMA_CPP } from "./llama-cpp.ts";
import { OLLAMA } from "./ollama.ts";
import { SGLANG } from "./sglang.ts";

export const VLLM: Service = { name: "vLLM", tempered: false, defaultCuts: ["top_k", "top_p"] };
const KOBOLD_CPP: Service = { name: "KoboldCpp", tempered: true, defaultCuts: ["top_k", "top_p"], order: "before" };

/** Only OpenAI's own models are taken not to truncate. */
export function guessOpenAi({ model }: Json): Service {
  const isOpenAi = /^(openai\/)?(gpt-(?!oss)|chatgpt|o\d|davinci|babbage|ft:)/.test(asString(model) ?? "");
  return { name: "OpenAI-compatible", defaultCuts: isOpenAi ? [] : "unknown" };
}

/** Each server adds fields of its own to OpenAI's shapes. Others borrow some of them, so those count only in pairs. */
function identifyService(body: Json, choice: Json, positions: Position[]): Service {
  if ("matched_stop" in choice) return SGLANG;
  // In this shape Ollama has no field that stops its truncation.
  if (body.system_fingerprint === "fp_ollama") return { ...OLLAMA, defaultCuts: "unknown" };
  const { content, tokens, token_ids } = asObject(choice.logprobs);
  if (content && tokens && (token_ids || asString(body.model)?.startsWith("koboldcpp/"))) return KOBOLD_CPP;
  const first = asObject(requireList(content, "content")[0]);
  if ("id" in first && ("bytes" in first || "timings" in body)) return LLAMA_CPP;
  const ownFields = ["stop_reason", "token_ids", "prompt_logprobs"].some((key) => key in choice || key in body);
  const spellsIds = !("id" in first) && positions[0]?.drawn.id !== undefined;
  return (ownFields && "finish_reason" in choice) || spellsIds ? VLLM : guessOpenAi(body);
}

/** `{tokens, token_logprobs, top_logprobs}`, where each position's candidates are an object keyed by text. */
function readLegacyPositions({ tokens, token_logprobs, top_logprobs }: Json): Position[] {
  return zipPositions({ tokens, token_logprobs, top_logprobs }, ([token, drawn, top]) => {
    if (top && !isObject(top)) throw new Error(`"top_logprobs" must hold objects`);
    return {
      drawn: readEntry(token, readLogit(drawn, "token_logprobs")),
      top: Object.entries(asObject(top)).map(([text, value]) => readEntry(text, readLogit(value, "top_logprobs"))),
    };
  });
}

/** With `echo`, a legacy reply starts with its prompt, whose first token has no value. Those tokens are no draws. */
const startsWithEcho = ([first]: Position[]) => first?.drawn.value === null && first.top.length === 0;

function withoutEcho(positions: Position[], written: number | undefined): Position[] {
  if (written !== undefined) return positions.slice(Math.max(0, positions.length - written));
  if (startsWithEcho(positions)) {
    throw new Error("the reply repeats its prompt, and does not say where that ends; ask without echo");
  }
  return positions;
}

function readChoice(body: Json, choice: Json, alone: boolean): Reply {
  const [logprobs, usage] = [asObject(choice.logprobs), asObject(body.usage)];
  const isLegacy = "tokens" in logprobs && !logprobs.content;
  const listed = isLegacy ? readLegacyPositions(logprobs) : readChatPositions(logprobs.content);
  // A text that is only scored comes back as an echo with nothing after it, though vLLM counts one token.
  const supplied = startsWithEcho(listed) && (usage.completion_tokens === 0 || usage.prompt_tokens === listed.length);
  const counted = usage.completion_tokens ?? asObject(body.timings).predicted_n;
  const written = alone && !supplied ? asNumber(counted) : undefined;
  const positions = isLegacy && !supplied ? withoutEcho(listed, written) : listed;
  const service = identifyService(body, choice, positions);
  const text = asString(choice.text ?? asObject(choice.message ?? choice.delta).content);
  // Inspect renames the reason.
  const finish = asString(choice.finish_reason ?? choice.stop_reason)?.toLowerCase();
  return {
    service,
    positions,
    index: asNumber(choice.index),
    outsider: isLegacy && service !== SGLANG ? "added" : service === VLLM ? "evicts" : undefined,
    masked: isAfterSampling(logprobs.content) || service === KOBOLD_CPP,
    // SGLang makes its chat shape from its legacy one.
    merged: (isLegacy || service === SGLANG) && positions[0]?.drawn.id === undefined,
    text: positions.length < listed.length ? undefined : text,
    finish: finish === "max_tokens" ? "length" : finish,
    written,
    supplied,
  };
}

/** A question's `choices`, in an evaluation's log, are none. */
const isChoice = (item: unknown) =>
  isObject(item) && ["message", "delta", "logprobs", "finish_reason"].some((key) => key in item);
const isEntries = (list: unknown) => Array.isArray(list) && isObject(list[0]) && "token" in list[0];

/** What a piece of a stream adds, where `part` is a chunk's choice, or the metadata of one of LangChain's chunks. */
function findDelta(part: Json, { type, content, response_metadata }: Json): Json | undefined {
  if (isObject(part.delta) && "finish_reason" in part) return part.delta;
  const isChunk = type === "AIMessageChunk" && part === response_metadata && typeof content === "string";
  return isChunk ? { content } : undefined;
}

export const choicesShape: Shape = {
  matches: ({ choices }) => Array.isArray(choices) && (choices.length === 0 || choices.some(isChoice)),
  lift(part, text, parent) {
    const given = part.logprobs ?? part.logprobs_result;
    const logprobs = isEntries(given) ? { content: given } : given;
    const choice = { logprobs, finish_reason: part.finish_reason ?? part.done_reason ?? undefined };
    const delta = findDelta(part, parent);
    if (delta) {
      const choices = [{ ...choice, delta, index: part.index }];
      return { object: "chat.completion.chunk", id: parent.id, model: part.model_name, choices };
    }
    const { content, token_logprobs } = asObject(logprobs);
    return isEntries(content) || token_logprobs ? { choices: [{ ...choice, text }] } : undefined;
  },
  continues: ({ id, choices }) =>
    requireList(choices, "choices")
      .map(asObject)
      .some((choice) =>
        choice.delta ? !choice.finish_reason : !!id && "text" in choice && choice.finish_reason === null,
      ),
  read: (body) =>
    requireList(body.choices, "choices").map((choice, _, all) => readChoice(body, asObject(choice), all.length === 1)),
};
