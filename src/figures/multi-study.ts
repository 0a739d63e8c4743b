// What figures of several studies share.

import { max } from "d3-array";
import type { Analysis } from "../analysis/analysis.ts";
import { isImported, nameKind, studyTitle } from "../study/listing.ts";
import { type Manifest, studyCaveats } from "../study/manifest.ts";
import { type Condition, distinctModelName, modelId } from "../trace/condition.ts";
import { modelName } from "../trace/provenance.ts";
import { arePlain, setupName } from "../trace/setups.ts";
import { plural } from "../util/format.ts";
import { meanPoints } from "./chart-data.ts";
import type { NamedStudy } from "./context.ts";
import { plainName } from "./format.ts";
import type { LinePanel, Point, Tone } from "./spec.ts";

export interface Labels {
  label: string;
  tone: Tone;
}

const TONES: Tone[] = ["cool", "feature", "control", "hot", "moss", "baseline"];

const shortTitle = (manifest: Manifest) => studyTitle(manifest).replace(/-Instruct$/, "");
export const nameStudy = (manifest: Manifest) => [shortTitle(manifest), nameKind(manifest)].filter(Boolean).join(" ");

/** The most tokens that its texts could have, or where it does not say, that one has. */
export function findLengthLimit({ manifest, analysis }: NamedStudy): number {
  return manifest.provenance[0]?.max_new_tokens ?? max(analysis.compared, (trace) => trace.positions) ?? 0;
}

/** Each study with a colour, and the shortest label that tells it from the others. */
export function labelStudies<S extends Pick<NamedStudy, "name" | "manifest">>(studies: S[]): (S & Labels)[] {
  const ways: ((study: S, i: number) => string)[] = [
    ({ manifest }) => shortTitle(manifest),
    ({ manifest }) => nameStudy(manifest),
    ({ manifest }) => modelName(manifest.provenance[0] ?? {}),
    ({ manifest, name }, i) => `${nameStudy(manifest)} (${isImported(name) ? `yours, ${i + 1}` : name})`,
  ];
  const makeLabel = ways.find((way) => new Set(studies.map(way)).size === studies.length) ?? ways[ways.length - 1];
  return studies.map((study, i) => ({ ...study, label: makeLabel(study, i), tone: TONES[i % TONES.length] }));
}

/** A study's `label`, and what sets one setup apart among its conditions. Where that names the model, it stands alone. */
export function labelSetup(label: string, [first]: Condition[], among: Condition[]): string {
  if (arePlain(among)) return label;
  return distinctModelName(first, among) ? setupName(first, among) : `${label}, ${setupName(first, among)}`;
}

export function allTemperatures(studies: NamedStudy[]): number[] {
  return [...new Set(studies.flatMap(({ analysis }) => analysis.temperatures))].sort((a, b) => a - b);
}

/** A study's points, one for each of its conditions, at their places among `temperatures`. It draws one setup. */
export function placePoints(
  { name, analysis: { axis } }: NamedStudy,
  temperatures: number[],
  points: Point[],
  setup = axis.conditions,
): Point[] {
  return temperatures.map((temperature) => {
    const condition = setup.find(({ sampler }) => sampler.temperature === temperature);
    const point = (condition && points[axis.find(condition.id)]) ?? { value: Number.NaN };
    return { ...point, mark: point.mark && { ...point.mark, study: name } };
  });
}

/** A value's mean by temperature, with a line for each study, or in one that compares several setups, for each of those. */
export function meansPanel(studies: (NamedStudy & Labels)[], value: string, title = value, shares = false): LinePanel {
  const at = allTemperatures(studies);
  let further = studies.length;
  const lines = studies.flatMap((study) => {
    const { conditions, setups } = study.analysis.axis;
    return setups.map((setup, i) => ({
      label: labelSetup(study.label, setup, conditions),
      tone: i === 0 ? study.tone : TONES[further++ % TONES.length],
      points: placePoints(study, at, meanPoints(study.analysis, { value }), setup),
    }));
  });
  return {
    title,
    name: plainName(title),
    x: at.map(String),
    at,
    format: shares ? "percent" : "quantity",
    shares,
    lines,
  };
}

export function listAllCaveats(studies: (NamedStudy & Labels)[]): string[] {
  return studies.flatMap(({ label, manifest }) => studyCaveats(manifest).map((note) => `${label}: ${note}`));
}

/** The cuts, and the models, of the compared conditions. Empty where the study has one model and they have no cut. */
export function describeSetups({ axis, studyConditions }: Analysis): string {
  const isPlain = arePlain(axis.conditions) && new Set(studyConditions.map(modelId)).size <= 1;
  return isPlain ? "" : axis.setups.map(([first]) => setupName(first, studyConditions)).join(" and ");
}

export const describePrompts = ({ analysis, family }: NamedStudy) =>
  plural(analysis.prompts.length, "prompt") + (family ? ` of family ${family}` : "");

/** For a figure's exports. */
export function describeSources(studies: NamedStudy[]): string {
  return studies
    .map((study) => {
      const { provenance } = study.manifest;
      const model = new Set(provenance.map(modelId)).size > 1 ? "" : modelName(provenance[0] ?? {});
      return [model, describeSetups(study.analysis), describePrompts(study)].filter(Boolean).join(", ");
    })
    .join("; ");
}
