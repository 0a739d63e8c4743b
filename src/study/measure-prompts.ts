// What a study stores besides its traces, so that Figures need not read the logits.
import { eachEntropy, measureEntropies } from "../metrics/entropies.ts";
import { hasTail } from "../metrics/kernel.ts";
import { STORED_VARIANTS, summarizeEach, type TraceSummary, variantName } from "../metrics/summary.ts";
import type { Study } from "./reader.ts";

export interface MeasuredPrompt {
  traces: { id: string; text: string; entropies: Uint8Array }[];
  /** By the variant's name. A prompt has none in the full scope if one of its traces lacks a tail. */
  summaries: Map<string, TraceSummary[]>;
}

export async function* measurePrompts(study: Study): AsyncGenerator<MeasuredPrompt> {
  for await (const { traces } of study.eachPrompt({ ids: true })) {
    const variants = STORED_VARIANTS.filter(({ scope }) => scope === "head" || traces.every(hasTail));
    const inNats = traces.map((trace) => [...eachEntropy(trace)]);
    const summaries = summarizeEach(traces, variants, study.manifest.temperatures, inNats);
    yield {
      traces: traces.map((trace, i) => ({
        id: trace.id,
        text: trace.text,
        entropies: measureEntropies(trace, inNats[i]),
      })),
      summaries: new Map(variants.map((variant, i) => [variantName(variant), summaries[i]])),
    };
  }
}
