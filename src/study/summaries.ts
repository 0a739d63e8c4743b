import { type Entropies, measureEntropies } from "../metrics/entropies.ts";
import { summarize, type TraceSummary, type Variant, variantName } from "../metrics/summary.ts";
import { quote, withErrorContext } from "../util/errors.ts";
import type { Study } from "./reader.ts";

const PROMPTS_PER_REPORT = 8;

/** Every feature of every trace: as the study stores them, or else by `compute`. */
export async function loadSummaries(
  study: Study,
  variant: Variant = { scope: "head" },
  diagnostics = false,
  compute = computeSummaries,
) {
  return (await study.stored(`features-${variantName(variant)}`)) ?? compute(study, variant, { diagnostics });
}

/** Each prompt's summaries in turn, from its logits. */
export async function* summarizePrompts(study: Study, variant: Variant, diagnostics?: boolean) {
  const temperatures = diagnostics ? study.manifest.temperatures : undefined;
  for await (const { traces } of study.eachPrompt({ ids: true })) {
    const place = `${study.source.name}: prompt ${quote(traces[0].promptId)}`;
    yield withErrorContext(place, () => summarize(traces, variant, temperatures));
  }
}

/** Every feature of every trace, from the logits. */
export async function computeSummaries(
  study: Study,
  variant: Variant,
  { diagnostics, report }: { diagnostics?: boolean; report?: (prompts: number) => void } = {},
): Promise<TraceSummary[]> {
  report?.(0);
  const byPrompt: TraceSummary[][] = [];
  for await (const summaries of summarizePrompts(study, variant, diagnostics)) {
    byPrompt.push(summaries);
    if (byPrompt.length % PROMPTS_PER_REPORT === 0) report?.(byPrompt.length);
  }
  return byPrompt.flat();
}

/** The entropy at every token, for a study that has not stored it. */
export async function computeEntropies(study: Study, report: (prompts: number) => void): Promise<Entropies> {
  const entropies: Entropies = new Map();
  for await (const { traces, done } of study.eachPrompt({ ids: true })) {
    for (const trace of traces) entropies.set(trace.id, measureEntropies(trace));
    if (done % PROMPTS_PER_REPORT === 0) report(done);
  }
  return entropies;
}
