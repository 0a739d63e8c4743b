import type { Variant } from "../metrics/summary.ts";
import type { Manifest } from "../study/manifest.ts";
import { Study } from "../study/reader.ts";
import { namedStudySource } from "../study/stores/browser.ts";
import { computeSummaries } from "../study/summaries.ts";

/** Computes everything that Figures needs from a study's logits. This is the analysis worker's one job. */
export function summarizeAt(
  name: string,
  base: string,
  manifest: Manifest,
  variant: Variant,
  report: (prompts: number) => void,
) {
  return computeSummaries(new Study(namedStudySource(name, base), manifest), variant, { diagnostics: true, report });
}
