// Live's lanes as a link spells them: each a temperature, and after a colon its cuts, as in `0.8,1.5:top_k=40,top_p=0.9`.
import { type Sampler, truncates } from "../trace/sampler.ts";
import { parseSampler, printSampler } from "../trace/sampler-spec.ts";

/** A comma before a letter goes on with the same lane's cuts. Throws where a cut makes no sense. */
export function parseLanes(text: string): Sampler[] {
  return text.split(/,(?!\s*[a-z])/).map((lane) => {
    const [temperature, spec = "none"] = lane.split(/:(.*)/s);
    return { temperature: temperature.trim() ? Number(temperature) : Number.NaN, ...parseSampler(spec) };
  });
}

export function printLanes(lanes: Sampler[]): string {
  return lanes.map((lane) => lane.temperature + (truncates(lane) ? `:${printSampler(lane)}` : "")).join();
}
