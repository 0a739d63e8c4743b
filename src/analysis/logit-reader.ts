import type { Variant } from "../metrics/summary.ts";
import type { Manifest } from "../study/manifest.ts";
import { Study } from "../study/reader.ts";
import { namedStudySource } from "../study/stores/browser.ts";
import { computeEntropies, computeSummaries } from "../study/summaries.ts";

/** Where a worker finds a study: by its name, in the browser or on the site at `base`. */
export interface StudyAddress {
  name: string;
  base: string;
  manifest: Manifest;
}
type Report = (prompts: number) => void;

const openStudy = ({ name, base, manifest }: StudyAddress) => new Study(namedStudySource(name, base), manifest);

/** The analysis worker's jobs. Each computes from a study's logits what Figures needs and the study has not stored. */
export const logitReader = {
  summarize: (address: StudyAddress, variant: Variant, report: Report) =>
    computeSummaries(openStudy(address), variant, { diagnostics: true, report }),
  measureEntropies: (address: StudyAddress, report: Report) => computeEntropies(openStudy(address), report),
};
