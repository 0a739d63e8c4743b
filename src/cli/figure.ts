import { basename, resolve } from "node:path";
import { analyzeStudy } from "../analysis/report.ts";
import { allPanels } from "../figures/chart-data.ts";
import { coherentPair } from "../figures/coherent-pair.ts";
import type { NamedStudy } from "../figures/multi-study.ts";
import { precision } from "../figures/precision.ts";
import type { FigureSpec } from "../figures/spec.ts";
import { cliff, feedback } from "../figures/sweep.ts";
import type { Scope } from "../math/distribution.ts";
import { ThreadedStudy } from "../study/stores/node/threaded-study.ts";
import { figureText } from "./figure-text.ts";

const FIGURES = {
  cliff: { scope: "full", build: (studies) => [cliff(studies)] },
  feedback: { scope: "full", build: (studies) => [feedback(studies)] },
  pair: {
    scope: "head",
    build: (studies) => studies.map(({ analysis }) => coherentPair({ analysis, panels: allPanels(analysis) })),
  },
  precision: { scope: "head", build: (studies) => [precision(studies)] },
} satisfies Record<string, { scope: Scope; build(studies: NamedStudy[]): FigureSpec[] }>;

export async function figure(name: keyof typeof FIGURES, folders: string[]): Promise<void> {
  const { scope, build } = FIGURES[name];
  const studies: NamedStudy[] = [];
  for (const folder of folders) {
    const study = await ThreadedStudy.at(folder);
    const { analysis } = await analyzeStudy(study, { scope: study.lacksTail() ? "head" : scope, diagnostics: true });
    studies.push({ name: basename(resolve(folder)), manifest: study.manifest, analysis });
  }
  const specs = build(studies);
  const empty = specs.find((spec) => !spec.chart);
  if (empty) throw new Error(`${folders.join(", ")}: ${empty.lacks?.join(" ")}`);
  for (const [i, spec] of specs.entries()) {
    const { description } = studies[i].manifest;
    console.log([figureText(spec), ...(spec.aboutRaters && description ? [description] : [])].join("\n"));
  }
}
