import { startingCondition } from "../../trace/condition.ts";
import { activeCuts, type Sampler } from "../../trace/sampler.ts";
import type { Trace } from "../../trace/trace.ts";

function nameCuts(sampler: Sampler): string {
  const cuts = activeCuts(sampler);
  return cuts.length > 1 ? `${cuts.length} cuts` : (cuts[0]?.name ?? "no cut");
}

/** Short names that tell traces apart: by temperature, by the kind of cut, and where neither does, by a letter. */
export function nameTabs(traces: Trace[]): string[] {
  const samplers = traces.map((trace) => startingCondition(trace).sampler);
  const temperatures = samplers.map(({ temperature }) => `${temperature}`);
  const cuts = samplers.map(nameCuts);
  const differ = (names: string[]) => new Set(names).size > 1;
  const names = temperatures.map((temperature, i) => {
    if (!differ(cuts)) return temperature;
    return differ(temperatures) ? `${temperature} ${cuts[i]}` : cuts[i];
  });
  return names.map((name, i) => {
    if (names.indexOf(name) === names.lastIndexOf(name)) return name;
    const earlier = names.slice(0, i).filter((other) => other === name).length;
    return `${name} ${String.fromCharCode("a".charCodeAt(0) + earlier)}`;
  });
}
