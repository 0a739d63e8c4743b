import { type Condition, compareConditions, conditionName, isLikePaper, samplerId } from "../trace/condition.ts";
import { groupBySetup, setupName } from "../trace/setups.ts";
import { PAPER_TEMPERATURES } from "../trace/trace.ts";

const areDistinct = (names: string[]) => new Set(names).size === names.length;
/** a to z, and then a2 to z2. */
const letter = (i: number) => String.fromCharCode(97 + (i % 26)) + (i < 26 ? "" : Math.floor(i / 26) + 1);

/** The conditions that are compared, coolest first, with what figures and reports call each. */
export class ConditionAxis {
  readonly conditions: Condition[];
  readonly setups: Condition[][];
  /** For `pair_accuracy` and links: the temperatures where they differ, or else the samplers, or else the ids. */
  readonly keys: string[];
  /** For an axis: the temperature, and where there are several setups, a letter that `legend` explains. */
  readonly labels: string[];
  /** For a sentence, as in "T = 1.5, top-k 50". */
  readonly names: string[];
  readonly legend?: string;

  constructor(given: Condition[]) {
    const conditions = given.toSorted(
      (a, b) => a.sampler.temperature - b.sampler.temperature || compareConditions(a, b),
    );
    const setups = groupBySetup(conditions);
    const temperatures = conditions.map(({ sampler }) => `${sampler.temperature}`);
    const samplers = conditions.map(({ sampler }) => samplerId(sampler));
    const isMixed = setups.length > 1;
    this.conditions = conditions;
    this.setups = setups;
    this.keys = [temperatures, samplers].find(areDistinct) ?? conditions.map(({ id }) => id);
    this.labels = conditions.map(
      (condition, t) => temperatures[t] + (isMixed ? letter(setups.findIndex((own) => own.includes(condition))) : ""),
    );
    this.names = conditions.map((condition, t) =>
      isMixed ? conditionName(condition, conditions) : `T = ${temperatures[t]}`,
    );
    const meanings = setups.map(([first], i) => `${letter(i)} is ${setupName(first, conditions)}`);
    if (isMixed) this.legend = `After a temperature, ${meanings.join("; ")}.`;
  }

  /** Whether more than temperature sets them apart. */
  get isMixed(): boolean {
    return this.setups.length > 1;
  }

  get noun(): string {
    return this.isMixed ? "condition" : "temperature";
  }

  /** Whether they are the three that the paper ranks. */
  get isPapers(): boolean {
    return !this.isMixed && this.conditions.length === PAPER_TEMPERATURES.length && this.conditions.every(isLikePaper);
  }

  /** How a mark names the condition at an index: by its temperature, or where that does not suffice, by its id. */
  place(t: number): Place {
    return this.isMixed ? this.conditions[t].id : this.conditions[t].sampler.temperature;
  }

  /** The index of the condition that a mark names, or −1. */
  find(place: Place): number {
    return this.conditions.findIndex(({ id, sampler }) => place === id || place === sampler.temperature);
  }
}

export type Place = number | string;
