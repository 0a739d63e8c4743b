// What figures of several studies share.
import { modelName } from "../core/model-name.ts";
import type { Analysis } from "../study/analysis.ts";
import { titleOf } from "../study/listing.ts";
import { type Manifest, studyCaveats } from "../study/manifest.ts";
import type { Point, Tone } from "./spec.ts";

export interface NamedStudy {
  /** As the URL has it. */
  name: string;
  manifest: Manifest;
  analysis: Analysis;
}

const TONES: Tone[] = ["cool", "feature", "control", "hot", "baseline"];

/** Each study with a colour, and the shortest label that tells it from the others. */
export function labelled(studies: NamedStudy[]): (NamedStudy & { label: string; tone: Tone })[] {
  const ways: ((study: NamedStudy) => string)[] = [
    ({ manifest }) => titleOf(manifest).replace(/-Instruct$/, ""),
    ({ manifest }) => modelName(manifest.provenance[0] ?? {}),
    ({ manifest, name }) => `${titleOf(manifest).replace(/-Instruct$/, "")} (${name})`,
  ];
  const labelOf = ways.find((way) => new Set(studies.map(way)).size === studies.length) ?? ways[2];
  return studies.map((study, i) => ({ ...study, label: labelOf(study), tone: TONES[i % TONES.length] }));
}

export function allTemperatures(studies: NamedStudy[]): number[] {
  return [...new Set(studies.flatMap(({ analysis }) => analysis.temperatures))].sort((a, b) => a - b);
}

/** A study's points, one for each of its own temperatures, at their places among `temperatures`. */
export function placed({ name, analysis }: NamedStudy, temperatures: number[], points: Point[]): Point[] {
  return temperatures.map((temperature) => {
    const point = points[analysis.temperatures.indexOf(temperature)] ?? { value: Number.NaN };
    return { ...point, mark: point.mark && { ...point.mark, study: name } };
  });
}

export function caveatsOfAll(studies: ReturnType<typeof labelled>): string[] {
  return studies.flatMap(({ label, manifest }) => studyCaveats(manifest).map((note) => `${label}: ${note}`));
}

/** For a figure's exports. */
export function sourcesOf(studies: NamedStudy[]): string {
  return studies
    .map(({ manifest, analysis }) => `${modelName(manifest.provenance[0] ?? {})}, ${analysis.prompts.length} prompts`)
    .join("; ");
}
