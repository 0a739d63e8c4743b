// A condition is a model and a sampler, temperature included. A trace is one sample of a prompt under one.
import { ascending, group } from "d3-array";
import { quote } from "../util/errors.ts";
import { type Framed, type Framing, framingId, framingName, readFraming } from "./framing.ts";
import { modelName } from "./provenance.ts";
import { firstSampler, type Sampler, truncates, truncationName } from "./sampler.ts";
import { printSampler, reduceTruncation } from "./sampler-spec.ts";
import { PAPER_TEMPERATURES, type Trace } from "./trace.ts";

/** A model that is given another system prompt, or no chat template, counts as another model. */
export interface Condition extends Framing {
  /** As in `org/model:q8@1.5,min_p=0.1`. It follows from the other fields alone, so it is the same in every study. */
  id: string;
  model?: string;
  /** Weights of another precision give other logits, and so count as another model. */
  dtype?: string;
  sampler: Sampler;
}

type Model = Pick<Condition, "model" | "dtype"> & Framed;

/** llama.cpp repeats 0.8 as the float32 0.800000011920929. */
export const roundFloat32 = (value: number) => Number(value.toPrecision(6));

/** Only the settings that bear on the draw, so that samplers which draw alike are spelt alike. */
function reduceSampler(sampler: Sampler): Sampler {
  if (sampler.temperature === 0) return { temperature: 0 };
  const { order, ...numbers } = { temperature: sampler.temperature, ...reduceTruncation(sampler) };
  const rounded = Object.entries(numbers).map(([key, value]) => [key, roundFloat32(value)]);
  return { ...Object.fromEntries(rounded), ...(order && { order }) };
}

/** As in `,top_p=0.9,order=before`. */
function spellCuts(sampler: Sampler): string {
  if (!truncates(sampler)) return "";
  const reduced = reduceSampler(sampler);
  return truncates(reduced) ? `,${printSampler(reduced)}` : "";
}

/** As in `1.5` or `1.5,min_p=0.1`: a condition's id without its model. */
export function samplerId(sampler: Sampler): string {
  return roundFloat32(sampler.temperature) + spellCuts(sampler);
}

/** As in `org/model:q8`, `org/model:q8+raw` or `org/model:q8+system-1a2b3c4d`. */
export function modelId(source: Model): string {
  const { model = "", dtype } = source;
  return [dtype ? `${model}:${dtype}` : model, framingId(source)].filter(Boolean).join("+");
}

export function makeCondition(source: Model, sampler: Sampler): Condition {
  const { model, dtype } = source;
  const id = [modelId(source), samplerId(sampler)].filter(Boolean).join("@");
  return {
    id,
    ...(model && { model }),
    ...(dtype && { dtype }),
    ...readFraming(source),
    sampler: reduceSampler(sampler),
  };
}

/** The condition that a trace starts under. It is a sample of that only if there is no `reasonLeftOut`. */
export function startingCondition(trace: Trace): Condition {
  return makeCondition(trace.provenance, firstSampler(trace));
}

export type ReasonLeftOut = "supplied" | "branch" | "changed";

/** Why a trace is no sample of a condition. Undefined for one that was drawn from first to last with one sampler. */
export function reasonLeftOut(trace: Trace): ReasonLeftOut | undefined {
  if (trace.origin === "supplied") return "supplied";
  if (trace.parent || trace.steps.some((step) => step.picked)) return "branch";
  const first = samplerId({ ...trace.steps[0]?.sampler, temperature: trace.temperature });
  return trace.steps.some(({ sampler }) => sampler && samplerId(sampler) !== first) ? "changed" : undefined;
}

export const isSample = (trace: Trace) => !reasonLeftOut(trace);

const { compare: compareNaturally } = new Intl.Collator("en", { numeric: true });
const compareIds = (a: string, b: string) => compareNaturally(a, b) || ascending(a, b);

/** By model, then by cuts with none first, then coolest first. */
export function compareConditions(a: Condition, b: Condition): number {
  return (
    compareIds(modelId(a), modelId(b)) ||
    compareIds(spellCuts(a.sampler), spellCuts(b.sampler)) ||
    a.sampler.temperature - b.sampler.temperature
  );
}

export interface Sample {
  trace: Trace;
  condition: Condition;
  /** From 0, among its prompt's traces under its condition. */
  sample: number;
}

/**
 * The samples among one prompt's traces, by condition and then by number. A trace keeps the number that it states.
 * The others, and any that repeat a number, take the free ones in the order of their ids.
 */
export function listSamples(traces: Trace[]): Sample[] {
  const found = traces.filter(isSample).map((trace) => ({ trace, condition: startingCondition(trace) }));
  found.sort((a, b) => compareConditions(a.condition, b.condition) || compareIds(a.trace.id, b.trace.id));
  return [...group(found, ({ condition }) => condition.id).values()].flatMap((own) => {
    const holders = new Map(own.toReversed().map(({ trace }) => [trace.sample, trace]));
    let free = 0;
    const findNumber = (trace: Trace) => {
      if (trace.sample !== undefined && holders.get(trace.sample) === trace) return trace.sample;
      while (holders.has(free)) free++;
      return free++;
    };
    return own.map((entry) => ({ ...entry, sample: findNumber(entry.trace) })).sort((a, b) => a.sample - b.sample);
  });
}

/** As in `uses-001@0.8`, `uses-001@0.8-2` for its second sample, and `uses-001@1.5,min_p=0.1`. */
export function defaultTraceId(promptId: string, sampler: Sampler, sample = 0): string {
  return `${promptId}@${sampler.temperature}${spellCuts(sampler)}${sample ? `-${sample + 1}` : ""}`;
}

/** As in "T = 1.5, min-p 0.1 after T". It starts with the model where those that it stands `among` have another. */
export function conditionName(condition: Condition, among: Condition[] = []): string {
  const { temperature } = condition.sampler;
  const settings = temperature === 0 ? ["Greedy"] : [`T = ${temperature}`, truncationName(condition.sampler)];
  return [distinctModelName(condition, among), ...settings].filter(Boolean).join(", ");
}

/** As much of a model's name as tells it from the others. Empty where there is no other. */
export function distinctModelName(own: Model, among: Model[]): string {
  const others = among.filter((other) => modelId(other) !== modelId(own));
  if (others.length === 0) return "";
  const isOneModel = others.every(({ model, dtype }) => model === own.model && dtype === own.dtype);
  const spellings = isOneModel
    ? [(one: Model) => framingName(one) || "no system prompt", modelId]
    : [({ model }: Model) => modelName({ model }), modelName, modelId];
  const spell = spellings.find((spell) => others.every((other) => spell(other) !== spell(own))) ?? modelId;
  return spell(own);
}

/** Whether it draws as the paper does: from the whole vocabulary, at one of its temperatures. The model may differ. */
export function isLikePaper({ sampler }: Condition): boolean {
  return !truncates(sampler) && PAPER_TEMPERATURES.includes(sampler.temperature);
}

/** The conditions that a person names, each by its id, or by its id without the model where that is clear. In order. */
export function pickConditions<C extends Condition>(conditions: C[], names: string[]): C[] {
  const picked = names.map((name) => {
    const exact = conditions.filter(({ id }) => id === name);
    const found = exact.length > 0 ? exact : conditions.filter(({ sampler }) => samplerId(sampler) === name);
    if (found.length === 1) return found[0];
    const choices = (found.length > 0 ? found : conditions).map(({ id }) => id).join("  ");
    throw new Error(
      `${quote(name)} names ${found.length > 0 ? "several conditions" : "no condition"}; give one of: ${choices}`,
    );
  });
  return conditions.filter((condition) => picked.includes(condition));
}
