import type { Vocabulary } from "../trace/text.ts";
import type { Step } from "../trace/trace.ts";
import { RANKINGS_FILE } from "./manifest.ts";
import type { Study } from "./reader.ts";
import { type StudyStore, StudyWriter } from "./writer.ts";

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
  const rankings = await study.source.read(RANKINGS_FILE);
  if (rankings) await target.write(RANKINGS_FILE, rankings);
  await writer.finish();
}
