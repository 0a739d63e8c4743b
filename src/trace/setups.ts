// A setup is a condition less its temperature: a model and its cuts. Screens arrange conditions by setup and temperature.
import { groups } from "d3-array";
import { type Condition, compareConditions, distinctModelName, makeCondition, samplerId } from "./condition.ts";
import { truncates, truncationName } from "./sampler.ts";
import { printSampler } from "./sampler-spec.ts";

const setupId = (condition: Condition) => makeCondition(condition, { ...condition.sampler, temperature: 1 }).id;

/** Each of them once, in order. */
export function distinctConditions(conditions: (Condition | null)[]): Condition[] {
  const byId = new Map(conditions.flatMap((condition) => (condition ? [[condition.id, condition] as const] : [])));
  return [...byId.values()].sort(compareConditions);
}

/** The conditions of each setup, coolest first. */
export function groupBySetup(conditions: Condition[]): Condition[][] {
  return groups(conditions.toSorted(compareConditions), setupId).map(([, own]) => own);
}

/** Whether their temperatures say all that there is to say of them: they have one model, and no cuts. */
export function arePlain(conditions: Condition[]): boolean {
  return groupBySetup(conditions).length <= 1 && !conditions.some(({ sampler }) => truncates(sampler));
}

/** Whether they differ in their cuts. A greedy draw is the same under any, so it does not count. */
export function comparesSamplers(conditions: Condition[] = []): boolean {
  const samplers = conditions.map(({ sampler }) => sampler).filter(({ temperature }) => temperature > 0);
  return new Set(samplers.map(printSampler)).size > 1;
}

/** As in "no cut" or "min-p 0.1 after T", after the model where those that it stands `among` have another. */
export function setupName(condition: Condition, among: Condition[]): string {
  const model = distinctModelName(condition, among);
  const cuts = truncationName(condition.sampler);
  return [model, cuts || (among.some(({ sampler }) => truncates(sampler)) || !model ? "no cut" : "")]
    .filter(Boolean)
    .join(", ");
}

/** The shortest name by which `pickConditions` finds it among a study's conditions. */
export function shortId({ id, sampler }: Condition, among: Condition[]): string {
  const short = samplerId(sampler);
  return among.some((other) => other.id !== id && samplerId(other.sampler) === short) ? id : short;
}

/** Those of a study's conditions that have one of these names, as an id or a `shortId`. Other names are passed over. */
export function findNamed(all: Condition[], names: string[] = []): Condition[] {
  return all.filter((one) => names.includes(one.id) || names.includes(shortId(one, all)));
}
