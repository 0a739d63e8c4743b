import { sourceOf } from "./browser-store.ts";
import type { Manifest } from "./manifest.ts";
import { Study } from "./reader.ts";
import type { Variant } from "./summary.ts";

/** Computes everything that Figures needs from a study's logits. This is the analysis worker's one job. */
export function summarizeAt(
  name: string,
  base: string,
  manifest: Manifest,
  variant: Variant,
  report: (prompts: number) => void,
) {
  return new Study(sourceOf(name, base), manifest).computeSummaries(variant, { audit: true, report });
}
