// What was asked for, from a request or from a reply that repeats it.
import type { Doubt } from "../../study/caveats.ts";
import { roundFloat32 } from "../../trace/condition.ts";
import { mapCuts } from "../../trace/cuts.ts";
import { MAX_PROMPT_CHARACTERS } from "../../trace/limits.ts";
import { findCutNeedingTail, type Truncation, truncates } from "../../trace/sampler.ts";
import { shortHash } from "../../util/hash.ts";
import { asNumber, asObject, asString, isObject, type Json, requireList } from "../../util/json.ts";
import type { Reply } from "./reply.ts";
import { SHAPES } from "./shapes.ts";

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

const readFloat32 = (value: unknown) => (typeof value === "number" ? roundFloat32(value) : undefined);

/** A request's fields on one level, out of whichever key its shape keeps them under. */
export function readSettings(json: unknown): Json {
  const request = asObject(json);
  const nested = SHAPES.map(({ settingsKey }) => settingsKey && asObject(request[settingsKey]));
  return Object.assign({ ...request }, ...nested);
}

export function readTemperature({ temperature }: Json): unknown {
  return readFloat32(temperature) ?? temperature;
}

/** The user's last turn, with an id that is the same for every request that said the same. */
export function readPrompt({ messages, input, prompt }: Json): { id: string; text?: string } | undefined {
  const said = messages ?? input ?? prompt;
  if (!said) return undefined;
  const turn = Array.isArray(said) ? asObject(said.findLast((item) => asObject(item).role === "user")).content : said;
  const text = Array.isArray(turn) ? turn.map((part) => asString(asObject(part).text) ?? "").join("") : asString(turn);
  // Only who said what counts, and not how a message's fields were ordered or what else it held.
  const turns = Array.isArray(said)
    ? said.map((item) => (isObject(item) && item.content ? [item.role, item.content] : item))
    : said;
  const fits = text?.trim() && text.length <= MAX_PROMPT_CHARACTERS;
  return { id: `prompt-${shortHash(JSON.stringify(turns), 8)}`, text: fits ? text : undefined };
}

/**
 * The truncation that q must show, and the doubts about the draws. `requested` says that the whole request is known,
 * and not just a temperature that was noted beside the reply.
 */
export function readSampling(settings: Json, { service, masked }: Reply, requested: boolean) {
  // llama.cpp applies only the samplers that it lists, in their order.
  const chain = settings.samplers ? requireList(settings.samplers, "samplers") : undefined;
  const cuts = mapCuts(({ key }) => (chain && !chain.includes(key) ? undefined : readFloat32(settings[key])));
  const order = chain ? (chain.at(-1) === "temperature" ? "before" : "after") : service.order;
  // No cut changes a greedy draw.
  const isGreedy = settings.temperature === 0;
  const truncation: Truncation | undefined = truncates(cuts) && !isGreedy ? { ...cuts, order } : undefined;
  const { defaultCuts } = service;
  const stated =
    defaultCuts !== "unknown" && (chain || (requested && defaultCuts.every((key) => cuts[key] !== undefined)));
  const penalised =
    Object.entries(NEUTRAL).some(([name, off]) => (asNumber(settings[name]) ?? off) !== off) ||
    Object.keys(settings.logit_bias ?? {}).length > 0;
  const doubts: (Doubt | false)[] = [
    !stated && !isGreedy && "unstated",
    !!truncation && !masked && (findCutNeedingTail(truncation) ? "unplaced" : "truncated"),
    penalised && "penalised",
  ];
  return { truncation, doubts: doubts.filter((doubt) => doubt !== false) };
}
