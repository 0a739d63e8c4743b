// What was asked for, from a request or from a reply that repeats it.
import { roundFloat32 } from "../../trace/condition.ts";
import { CUTS } from "../../trace/cuts.ts";
import { asObject, asString, type Json } from "../../util/json.ts";
import { parseEmbedded } from "../records.ts";

/** What the objects around a reply say of how it was asked for. */
export interface Request {
  settings: Json;
  /** The settings of the nearest object that has a prompt. */
  said?: Json;
  /** Whether the whole request is known, and not just a temperature that was noted beside the reply. */
  isWhole?: boolean;
}

/** Settings that change the draw in a way that q cannot follow, with the value that switches each off. */
export const NEUTRAL = {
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
export const CONSTRAINTS =
  /^(response_(json_)?(format|schema|mime_type)|format|grammar|json_schema|regex|ebnf|guided_(json|regex|choice|grammar|decoding)|structured_outputs)$/;
export const PROMPT_KEYS = ["messages", "contents", "prompt", "input", "question"];
export const SYSTEM_KEYS = ["system", "instructions", "system_instruction"];
/** Besides the prompt, these are part of what the model reads. */
export const CONTEXT_KEYS = [...SYSTEM_KEYS, "tools", "chat_template_kwargs"];
/** Servers repeat these as float32. */
const NUMBER_KEYS = new Set(["temperature", ...Object.keys(NEUTRAL), ...CUTS.map(({ key }) => key)]);
const LABEL_KEYS = ["model", "model_name", "prompt_id", "custom_id", "family"];
const KNOWN_KEYS = new Set(["samplers", "logit_bias", ...LABEL_KEYS, ...PROMPT_KEYS, ...CONTEXT_KEYS]);
/** Keys under which wrappers keep a request or its settings. A judge's are those of another request. */
const HOLDERS =
  /^(?!.*(judge|grader|scorer))(.*(request|config|params|parameters|options|settings|kwargs)|(request_?)?body$|(plan|eval|inputs|extra)$)/i;
/** Holders whose settings count above those beside them. */
const OVERRIDING = ["extra_body", "sampling_params", "generation_settings", "options"];

export const snakeCase = (key: string) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** The settings in an object and in its holders, on one level and in snake case. */
export function readSettings(given: unknown): Json {
  const json = asObject(typeof given === "string" ? parseEmbedded(given)[0] : given);
  const [held, own, overriding]: Json[] = [{}, {}, {}];
  // The Responses API keeps the format under `text`.
  for (const [key, value] of Object.entries({ format: asObject(json.text).format, ...json })) {
    if (value === null || value === undefined) continue;
    const name = snakeCase(key);
    if (NUMBER_KEYS.has(name)) own[name] = typeof value === "number" ? roundFloat32(value) : value;
    else if (KNOWN_KEYS.has(name) || CONSTRAINTS.test(name)) own[name] = value;
    else if (OVERRIDING.includes(key)) Object.assign(overriding, readSettings(value));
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

export function overrideSettings(request: Request, own: Json): Request {
  return { ...request, said: { ...request.said, ...own }, settings: { ...request.settings, ...own } };
}
