// What figures of several studies share.

import { isImported, studyTitle } from "../study/listing.ts";
import { studyCaveats } from "../study/manifest.ts";
import { modelName } from "../trace/provenance.ts";
import { meanPoints } from "./chart-data.ts";
import type { NamedStudy } from "./context.ts";
import type { LinePanel, Point, Tone } from "./spec.ts";

export interface Labels {
  label: string;
  tone: Tone;
}

const TONES: Tone[] = ["cool", "feature", "control", "hot", "baseline"];

/** Each study with a colour, and the shortest label that tells it from the others. */
export function labelStudies<S extends Pick<NamedStudy, "name" | "manifest">>(studies: S[]): (S & Labels)[] {
  const ways: ((study: S, i: number) => string)[] = [
    ({ manifest }) => studyTitle(manifest).replace(/-Instruct$/, ""),
    ({ manifest }) => modelName(manifest.provenance[0] ?? {}),
    ({ manifest, name }, i) =>
      `${studyTitle(manifest).replace(/-Instruct$/, "")} (${isImported(name) ? `yours, ${i + 1}` : name})`,
  ];
  const makeLabel = ways.find((way) => new Set(studies.map(way)).size === studies.length) ?? ways[2];
  return studies.map((study, i) => ({ ...study, label: makeLabel(study, i), tone: TONES[i % TONES.length] }));
}

export function allTemperatures(studies: NamedStudy[]): number[] {
  return [...new Set(studies.flatMap(({ analysis }) => analysis.temperatures))].sort((a, b) => a - b);
}

/** A study's points, one for each of its own temperatures, at their places among `temperatures`. */
export function placePoints({ name, analysis }: NamedStudy, temperatures: number[], points: Point[]): Point[] {
  return temperatures.map((temperature) => {
    const point = points[analysis.temperatures.indexOf(temperature)] ?? { value: Number.NaN };
    return { ...point, mark: point.mark && { ...point.mark, study: name } };
  });
}

/** A value's mean by temperature, with a line for each study. */
export function meansPanel(studies: (NamedStudy & Labels)[], value: string, title = value, shares = false): LinePanel {
  const at = allTemperatures(studies);
  const lines = studies.map((study) => ({
    label: study.label,
    tone: study.tone,
    points: placePoints(study, at, meanPoints(study.analysis, { value })),
  }));
  return { title, x: at.map(String), at, format: shares ? "percent" : "quantity", shares, lines };
}

export function listAllCaveats(studies: (NamedStudy & Labels)[]): string[] {
  return studies.flatMap(({ label, manifest }) => studyCaveats(manifest).map((note) => `${label}: ${note}`));
}

/** For a figure's exports. */
export function describeSources(studies: NamedStudy[]): string {
  return studies
    .map(({ manifest, analysis }) => `${modelName(manifest.provenance[0] ?? {})}, ${analysis.prompts.length} prompts`)
    .join("; ");
}
