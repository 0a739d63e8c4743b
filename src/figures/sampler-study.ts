// What the figures of samplers share: the study that they draw, arranged by sampler.

import { greatest } from "d3-array";
import { describeMembers } from "../analysis/panels.ts";
import type { Scores } from "../analysis/rating-analysis.ts";
import { HELD_FOR } from "../metrics/apart.ts";
import { studyCaveats } from "../study/manifest.ts";
import { type Condition, distinctModelName } from "../trace/condition.ts";
import { PRESETS, printSampler } from "../trace/sampler-spec.ts";
import { comparesSamplers, groupBySetup, setupName, shortId } from "../trace/setups.ts";
import { plural } from "../util/format.ts";
import type { FigureInput, NamedStudy } from "./context.ts";
import { scopeName } from "./format.ts";
import { describePrompts, nameStudy } from "./multi-study.ts";
import type { Mark, Tone } from "./spec.ts";

/** One model and cut, at each of its temperatures. */
export interface SamplerRow {
  label: string;
  tone: Tone;
  conditions: Condition[];
}

export interface SamplerStudy extends NamedStudy {
  /** The one without a cut, if there is one, comes first. */
  samplers: SamplerRow[];
  /** Of one panel, by criterion. */
  scores: Scores[];
}

const TONES: Tone[] = ["control", "feature", "moss", "hot", "cool", "heat-6", "baseline"];

/** Three cuts and their order make a long name, so llama.cpp's go by its own. */
function labelSampler(condition: Condition, among: Condition[]): string {
  const isPreset = printSampler(condition.sampler) === printSampler(PRESETS["llama.cpp"]);
  return isPreset && !distinctModelName(condition, among) ? "llama.cpp’s defaults" : setupName(condition, among);
}

/** Undefined where no study at hand compares samplers. */
export function findSamplerStudy({ others: [study], panel }: FigureInput): SamplerStudy | undefined {
  if (!study?.analysis.prompts.length || !comparesSamplers(study.analysis.studyConditions)) return;
  const { studyConditions, ratings } = study.analysis;
  const samplers = groupBySetup(studyConditions).map((conditions, i) => ({
    label: labelSampler(conditions[0], studyConditions),
    tone: TONES[i % TONES.length],
    conditions,
  }));
  const shown = (ratings.scores.find((scores) => scores.panel === panel) ?? ratings.scores.at(0))?.panel;
  return { ...study, samplers, scores: ratings.scores.filter((scores) => scores.panel === shown) };
}

export const findScores = ({ scores }: SamplerStudy, criterion: string) =>
  scores.find((one) => one.criterion === criterion);

/** Not every prompt need have every condition, so it opens the first that has the most samples. */
export function markTexts({ name, analysis }: SamplerStudy, condition: Condition): Mark | undefined {
  const texts = greatest(analysis.samplesUnder(condition), ({ length }) => length);
  if (!texts?.length) return;
  return {
    of: { value: HELD_FOR.id },
    condition: shortId(condition, analysis.studyConditions),
    study: name,
    prompt: texts[0].prompt_id,
    samples: texts.length,
  };
}

export function describeSamplerStudy(study: SamplerStudy) {
  const { manifest, analysis } = study;
  const source = `${nameStudy(manifest)}, ${describePrompts(study)}`;
  return { source, scope: scopeName(analysis.variant), lacks: studyCaveats(manifest) };
}

export const NO_RATINGS = "This needs scores for the texts, which “thermoscope judge --criterion” collects.";

export const describeScorers = ({ panel, raters }: Scores) =>
  `The scores are by ${describeMembers(panel, raters.length > 3 ? plural(raters.length, "rater") : raters.join(", "))}.`;
