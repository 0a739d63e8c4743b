// How a reply's tokens were drawn, as far as its request says.
import type { Doubt } from "../../study/caveats.ts";
import { mapCuts } from "../../trace/cuts.ts";
import { findCutNeedingTail, type Truncation, truncates } from "../../trace/sampler.ts";
import { shortHash } from "../../util/hash.ts";
import { asNumber, asObject, asString, type Json, requireList } from "../../util/json.ts";
import type { Reply } from "./reply.ts";
import { CONSTRAINTS, NEUTRAL, type Request } from "./settings.ts";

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
export function readSampling(
  { settings, isWhole }: Request,
  { service, supplied }: Reply,
): { truncation?: Truncation; doubts: Doubt[] } {
  if (supplied) return { doubts: [] };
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
    !!truncation && (findCutNeedingTail(truncation) ? "unplaced" : "truncated"),
    listPenalties(settings).length > 0 && "penalised",
    isConstrained(settings) && "constrained",
  ];
  return { truncation, doubts: doubts.filter((doubt) => doubt !== false) };
}
