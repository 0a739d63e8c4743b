// The traces that a capture asks for: each prompt under each sampler at each temperature, so many times.
import { checkLimit } from "../importers/collector.ts";
import { defaultTraceId, roundFloat32, samplerId } from "../trace/condition.ts";
import { checkTemperature } from "../trace/limits.ts";
import { plainSampler, type Sampler } from "../trace/sampler.ts";
import { parseSampler } from "../trace/sampler-spec.ts";
import type { Prompt } from "../trace/trace.ts";
import { quote, withErrorContext } from "../util/errors.ts";
import type { CaptureOptions, PlannedJob } from "./source.ts";

function checkTemperatures(list: number[]): number[] {
  const twice = list.map(roundFloat32).find((temperature, i, all) => all.indexOf(temperature) !== i);
  if (twice !== undefined) throw new Error(`${twice} is given twice`);
  checkLimit("temperatures", list.length);
  return list.map(checkTemperature).sort((a, b) => a - b);
}

function parseSamplers(specs: string[]) {
  const truncations = specs.map((spec) => withErrorContext(`--sampler ${quote(spec)}`, () => parseSampler(spec)));
  const ids = truncations.map((truncation) => samplerId({ ...truncation, temperature: 1 }));
  for (const [i, id] of ids.entries()) {
    const first = ids.indexOf(id);
    if (first < i) throw new Error(`--sampler: ${quote(specs[first])} and ${quote(specs[i])} are the same sampler`);
  }
  return truncations;
}

/** Every sampler at every temperature, coolest first. No cut changes a greedy draw, so T = 0 comes once. */
export function planSamplers({ sampler: specs = ["none"], ...options }: CaptureOptions) {
  const temperatures = withErrorContext("--temperatures", () => checkTemperatures(options.temperatures));
  const truncations = parseSamplers(specs);
  const samplers = temperatures.flatMap((temperature): Sampler | Sampler[] =>
    temperature === 0 ? { temperature } : truncations.map((truncation) => plainSampler({ ...truncation, temperature })),
  );
  checkLimit("traces of one prompt", samplers.length * options.samples);
  return { temperatures, samplers };
}

/** A prompt's jobs stand together, so that the model reads it once. `encode` gives a prompt's context, if it has one. */
export function planJobs<P extends Prompt & { text: string }>(
  listed: P[],
  samplers: Sampler[],
  { limit, samples, maxNewTokens, seed }: CaptureOptions,
  encode: (prompt: P) => Pick<PlannedJob, "context" | "contextText"> | undefined,
): PlannedJob[] {
  return listed.slice(0, limit).flatMap((prompt) => {
    const encoded = encode(prompt);
    if (!encoded) return [];
    return samplers.flatMap((sampler) =>
      Array.from({ length: samples }, (_, sample) => {
        const id = defaultTraceId(prompt.id, sampler, sample);
        return { id, prompt, ...encoded, sampler, sample, maxNewTokens, seed };
      }),
    );
  });
}
