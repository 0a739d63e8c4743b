// What was asked for, from a request or from a reply that repeats it.
import type { Doubt } from "../../study/caveats.ts";
import { roundFloat32 } from "../../trace/condition.ts";
import { CUTS, mapCuts } from "../../trace/cuts.ts";
import { MAX_PROMPT_CHARACTERS } from "../../trace/limits.ts";
import { findCutNeedingTail, type Truncation, truncates } from "../../trace/sampler.ts";
import { shortHash } from "../../util/hash.ts";
import { asNumber, asObject, asString, isObject, type Json, requireList } from "../../util/json.ts";
import { parseEmbedded } from "../records.ts";
import type { Reply } from "./reply.ts";
import { SHAPES } from "./shapes.ts";

/** What the objects around a reply say of how it was asked for. */
export interface Request {
  settings: Json;
  /** The settings of the nearest object that has a prompt. */
  said?: Json;
  /** Whether the whole request is known, and not just a temperature that was noted beside the reply. */
  isWhole?: boolean;
}

/** Settings that change the draw in a way that q cannot follow, with the value that switches each off. */
const NEUTRAL = {
  frequency_penalty: 0,
  presence_penalty: 0,
  repetition_penalty: 1,
  repeat_penalty: 1,
  typical_p: 1,
  mirostat: 0,
  dry_multiplier: 0,
  xtc_probability: 0,
  dynatemp_range: 0,
};

/** Settings that hold the draws to a format. */
const CONSTRAINTS =
  /^(response_(json_)?(format|schema|mime_type)|format|grammar|json_schema|regex|ebnf|guided_(json|regex|choice|grammar|decoding)|structured_outputs)$/;
const PROMPT_KEYS = ["messages", "contents", "prompt", "input", "question"];
const SYSTEM_KEYS = ["system", "instructions", "system_instruction"];
/** Besides the prompt, these are part of what the model reads. */
const CONTEXT_KEYS = [...SYSTEM_KEYS, "tools", "chat_template_kwargs"];
/** Servers repeat these as float32. */
const NUMBER_KEYS = new Set(["temperature", ...Object.keys(NEUTRAL), ...CUTS.map(({ key }) => key)]);
const LABEL_KEYS = ["model", "model_name", "prompt_id", "custom_id", "family"];
const KNOWN_KEYS = new Set(["samplers", "logit_bias", ...LABEL_KEYS, ...PROMPT_KEYS, ...CONTEXT_KEYS]);
/** Keys under which wrappers keep a request or its settings. A judge's are those of another request. */
const HOLDERS =
  /^(?!.*(judge|grader|scorer))(.*(request|config|params|parameters|options|settings|kwargs)|(request_?)?body$|(plan|eval|inputs|extra)$)/i;

/** The settings in an object and in its holders, on one level and in snake case. */
export function readSettings(given: unknown): Json {
  const json = asObject(typeof given === "string" ? parseEmbedded(given)[0] : given);
  const [held, own, overriding]: Json[] = [{}, {}, {}];
  // The Responses API keeps the format under `text`.
  for (const [key, value] of Object.entries({ format: asObject(json.text).format, ...json })) {
    if (value === null || value === undefined) continue;
    const name = key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
    if (NUMBER_KEYS.has(name)) own[name] = typeof value === "number" ? roundFloat32(value) : value;
    else if (KNOWN_KEYS.has(name) || CONSTRAINTS.test(name)) own[name] = value;
    else if (SHAPES.some(({ settingsKey }) => settingsKey === key)) Object.assign(overriding, readSettings(value));
    else if (HOLDERS.test(key)) {
      // In SGLang's request, `text` is the prompt. In LangChain's `kwargs` it is the reply.
      const { sampling_params, return_logprob, text } = asObject(value);
      Object.assign(held, (sampling_params || return_logprob) && text ? { prompt: text } : {}, readSettings(value));
    }
  }
  return { ...held, ...own, ...overriding };
}

const hasPrompt = (settings: Json) => PROMPT_KEYS.some((key) => settings[key]);

/** A wrapper's settings hold for all that lies in it, unless something nearer to a reply says otherwise. */
export function addSettings({ settings, said, isWhole }: Request, wrapper: Json): Request {
  const own = readSettings(wrapper);
  return {
    settings: { ...settings, ...own },
    said: asString(wrapper.prompt) ? { messages: wrapper.prompt } : hasPrompt(own) ? own : said,
    isWhole: isWhole || !!wrapper.request,
  };
}

export function withPrompt(request: Request, own: Json): Request {
  return { ...request, said: { ...request.said, ...own }, settings: { ...request.settings, ...own } };
}

/** A request may hold a list of prompts, whose replies come in its order. This is the request of one among `count`. */
export function pickPrompt(request: Request, index: number, count: number): Request {
  const listed = request.said?.prompt;
  const isList = Array.isArray(listed) && (typeof listed[0] === "string" || Array.isArray(listed[0]));
  if (!isList || listed.length < 2) return request;
  if (count % listed.length) throw new Error("its choices do not divide among its prompts");
  const nth = Math.floor((index * listed.length) / count);
  const { prompt_id: id } = request.settings;
  return withPrompt(request, { prompt: listed[nth], prompt_id: id === undefined ? id : `${id}-${nth + 1}` });
}

const isUsers = (turn: unknown) => isObject(turn) && ["user", "human"].includes(`${turn.role ?? turn.type ?? "user"}`);

function readTurnText(turn: unknown): string | undefined {
  const { content, parts } = asObject(turn);
  const given = content ?? parts ?? turn;
  return Array.isArray(given) ? given.map((part) => asString(asObject(part).text) ?? "").join("") : asString(given);
}

/** A log of a conversation ends with one of the `replies`, which is no part of the prompt. */
function listTurns(said: unknown[], replies: Reply[]): unknown[] {
  // LangChain puts a conversation in a list of its own, and a message's fields one level down.
  const turns = said.flat().map((turn) => (isObject(turn) ? { ...turn, ...asObject(turn.kwargs ?? turn.data) } : turn));
  const last = asObject(turns.at(-1));
  const isReply = !isUsers(last) && replies.some(({ text }) => text && text === readTurnText(last));
  return isReply ? turns.slice(0, -1) : turns;
}

/** The user's last turn, with an id that is the same for every request that said the same. */
export function readPrompt(settings: Json, replies: Reply[] = []): { id: string; text?: string } | undefined {
  const [said, system] = [PROMPT_KEYS, SYSTEM_KEYS].map((keys) => keys.map((key) => settings[key]).find(Boolean));
  const turns = Array.isArray(said) ? listTurns(said, replies) : undefined;
  if (!said || turns?.length === 0) return undefined;
  const text = readTurnText(turns ? turns.findLast(isUsers) : said);
  // Only who said what counts, and not how a message's fields were ordered or what else it held.
  const words = turns?.map((turn) => (isObject(turn) && turn.content ? [turn.role, turn.content] : turn)) ?? said;
  const fits = text?.trim() && text.length <= MAX_PROMPT_CHARACTERS;
  const hash = shortHash(JSON.stringify(system ? [system, words] : words), 8);
  return { id: `prompt-${hash}`, text: fits ? text : undefined };
}

/** The same for two requests of a prompt only if the model read the same in both. */
export function hashContext(promptId: unknown, settings: Json, replies: Reply[]): string {
  const parts = [promptId, readPrompt(settings, replies)?.id, ...CONTEXT_KEYS.map((key) => settings[key])];
  return shortHash(JSON.stringify(parts));
}

export function isConstrained(settings: Json): boolean {
  const constrains = (name: string, value: unknown) =>
    typeof value === "object"
      ? asObject(value).type !== "text"
      : name === "format" || name === "response_mime_type"
        ? `${value}`.endsWith("json")
        : !!asString(value);
  return Object.entries(settings).some(([name, value]) => CONSTRAINTS.test(name) && constrains(name, value));
}

/** As in `frequency_penalty=0.2`: the settings that are on and that q cannot follow. */
export function listPenalties(settings: Json): string[] {
  const on = Object.entries(NEUTRAL).filter(([name, off]) => (asNumber(settings[name]) ?? off) !== off);
  const biases = Object.entries(settings.logit_bias ?? {});
  return [
    ...on.map(([name]) => `${name}=${settings[name]}`),
    ...(biases.length > 0 ? [`logit_bias=${shortHash(JSON.stringify(biases), 6)}`] : []),
  ];
}

/** The truncation that q must show, and the doubts about the draws. */
export function readSampling({ settings, isWhole }: Request, { service, masked, supplied }: Reply) {
  if (supplied) return { truncation: undefined, doubts: [] };
  // llama.cpp applies only the samplers that it lists, in their order.
  const chain = settings.samplers ? requireList(settings.samplers, "samplers") : undefined;
  const cuts = mapCuts(({ key }) => (chain && !chain.includes(key) ? undefined : asNumber(settings[key])));
  const order = chain ? (chain.at(-1) === "temperature" ? "before" : "after") : service.order;
  // No cut changes a greedy draw.
  const isGreedy = settings.temperature === 0;
  const truncation: Truncation | undefined = truncates(cuts) && !isGreedy ? { ...cuts, order } : undefined;
  const { defaultCuts } = service;
  const stated =
    defaultCuts !== "unknown" && (chain || (isWhole && defaultCuts.every((key) => cuts[key] !== undefined)));
  const doubts: (Doubt | false)[] = [
    !stated && !isGreedy && "unstated",
    !!truncation && !masked && (findCutNeedingTail(truncation) ? "unplaced" : "truncated"),
    listPenalties(settings).length > 0 && "penalised",
    isConstrained(settings) && "constrained",
  ];
  return { truncation, doubts: doubts.filter((doubt) => doubt !== false) };
}
