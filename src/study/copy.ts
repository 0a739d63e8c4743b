import type { Vocabulary } from "../trace/text.ts";
import type { Step } from "../trace/trace.ts";
import type { ImportProgress } from "../util/progress.ts";
import { ENTROPIES_FILE, listStudyFiles, type Manifest, RATER_FILES } from "./manifest.ts";
import { Study } from "./reader.ts";
import type { StudySource, StudyStore } from "./store.ts";
import { StudyWriter } from "./writer.ts";

/** Copies a study, and checks that each file reads as it goes by. Only stale or missing features change. */
export async function copyStudy(
  source: StudySource,
  target: StudyStore,
  report?: (progress: ImportProgress) => void,
): Promise<Study> {
  const copied = new Set<string>();
  async function copy(path: string, hash?: string) {
    const bytes = await source.read(path, hash);
    if (bytes) await target.write(path, bytes);
    copied.add(path);
    return bytes;
  }
  const study = await Study.open({ name: source.name, read: copy });
  const { manifest } = study;
  let traces = 0;
  await study.vocabulary();
  for (const prompt of manifest.prompts) {
    traces += (await study.traces(prompt)).length;
    report?.({ traces });
  }
  for (const { path, hash } of listStudyFiles(manifest)) if (!copied.has(path)) await copy(path, hash);
  for (const path of RATER_FILES) await copy(path);
  if (study.cached?.[ENTROPIES_FILE]) return new Study(target, manifest);
  return new Study(target, await new StudyWriter(target, manifest).finish(report));
}

/** What authors and commands noted in the manifests of studies that are merged. Where they differ, the first counts. */
export function mergeAnnotations(manifests: Manifest[]): { annotations: Partial<Manifest>; notes: string[] } {
  // A description may say who made the rankings, which come along.
  const description = [...new Set(manifests.flatMap((manifest) => manifest.description ?? []))].join(" ");
  const { opening_prompt } = manifests.find((manifest) => manifest.opening_prompt) ?? {};
  const { precision } = manifests.find((manifest) => manifest.precision) ?? {};
  const isOneModel = new Set(manifests.flatMap(({ provenance }) => provenance.map(({ model }) => model))).size < 2;
  return {
    annotations: {
      description: description || undefined,
      opening_prompt,
      precision: isOneModel ? precision : undefined,
    },
    notes: precision && !isOneModel ? ["Left out: the measured precision, which holds for one model of several."] : [],
  };
}

function slimStep(step: Step, named: number): Step {
  const ids = step.ids.subarray(0, named);
  const names = Object.entries(step.names ?? {}).filter(([id]) => ids.includes(Number(id)));
  return { ...step, ids, names: names.length ? Object.fromEntries(names) : undefined };
}

/** Copies a study with the ids of only the top `named` candidates. Every logit and every drawn token stays. */
export async function slimStudy(study: Study, target: StudyStore, named: number): Promise<void> {
  const { prompts, ...rest } = study.manifest;
  const writer = new StudyWriter(target, rest);
  const used = new Set<number>();
  for (const prompt of prompts) {
    const traces = await study.traces(prompt);
    for (const trace of traces) {
      trace.steps = trace.steps.map((step) => slimStep(step, named));
      for (const step of trace.steps) for (const id of step.ids) used.add(id);
    }
    await writer.add(prompt, traces);
  }
  const vocabulary: Vocabulary = new Map([...(await study.vocabulary())].filter(([id]) => used.has(id)));
  await writer.setVocabulary(vocabulary);
  for (const path of RATER_FILES) {
    const bytes = await study.source.read(path);
    if (bytes) await target.write(path, bytes);
  }
  await writer.finish();
}
