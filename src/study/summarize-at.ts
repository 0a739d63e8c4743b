import { httpSource } from "./http.ts";
import type { Manifest } from "./manifest.ts";
import { Study } from "./reader.ts";
import type { Variant } from "./summary.ts";

/** Computes everything that Figures needs from the logits of the study at `url`. This is the analysis worker's one job. */
export function summarizeAt(url: string, manifest: Manifest, variant: Variant, report: (prompts: number) => void) {
  return new Study(httpSource(url), manifest).computeSummaries(variant, { audit: true, report });
}
