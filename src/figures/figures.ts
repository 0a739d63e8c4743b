// The table of figures. The page, the command line, docs/figures.md and the tests are all made from it.

import { coherentPair } from "./coherent-pair.ts";
import { compareFeatures, compareRankings } from "./comparison.ts";
import type { FigureInput } from "./context.ts";
import { featureByPrompt, featureByTemperature, figure3, figure4 } from "./feature-figures.ts";
import { commonK, leakSize, retempering } from "./logit-checks.ts";
import { besidePaper } from "./paper-values.ts";
import { byPosition } from "./position-figure.ts";
import { precision } from "./precision.ts";
import { figure1, figure2 } from "./rank-figures.ts";
import { ceiling, ties } from "./ranking-checks.ts";
import { ratingsFigure } from "./ratings.ts";
import type { FigureSpec } from "./spec.ts";
import { halfLifeTable, survivalFigure } from "./survival.ts";
import { cliff, feedback } from "./sweep.ts";
import { table1, table2 } from "./tables.ts";

/** What a figure may need besides the open study's overview. It is built only once all of that has loaded. */
export const NEEDS = {
  rankings: "the study’s rankings",
  ratings: "the study’s ratings, without which it is not shown",
  choices: "the features chosen in Table 2",
  variants: "the study in both scopes, and cut to one K",
  comparison: "the study to compare with",
  sweeps: "the studies with many temperatures",
};
export type Need = keyof typeof NEEDS;

export interface Figure {
  /** For links and exports. */
  id: string;
  /** What it is called before it is built. Its title may depend on the data. */
  name: string;
  needs: Need[];
  /** Its name in `thermoscope figure`, if that prints it. */
  command?: string;
  /** Whether it shares its row with another. */
  half?: boolean;
  /** Undefined where the figure does not apply. */
  build(input: FigureInput): FigureSpec | undefined;
}

export interface Section<F = Figure> {
  id: string;
  heading?: string;
  lead?: string;
  figures: F[];
}

/** In the page's order. */
export const SECTIONS: Section[] = [
  {
    id: "paper",
    figures: [
      {
        id: "compare-features",
        name: "Two studies’ features",
        needs: ["comparison", "rankings"],
        build: compareFeatures,
      },
      {
        id: "compare-rankings",
        name: "Two studies’ rankings",
        needs: ["comparison", "rankings"],
        build: compareRankings,
      },
      { id: "table-1", name: "Table 1: draws from outside the top K", needs: [], build: table1 },
      { id: "figure-1", name: "Figure 1: the preferred temperature", needs: ["rankings"], build: besidePaper(figure1) },
      { id: "figure-2", name: "Figure 2: agreement between raters", needs: ["rankings"], build: besidePaper(figure2) },
      { id: "figure-3", name: "Figure 3: features by temperature", needs: [], build: figure3 },
      {
        id: "table-2",
        name: "Table 2: features against rankings",
        needs: ["rankings", "choices"],
        build: besidePaper(table2),
      },
      {
        id: "feature-by-temperature",
        name: "One feature by temperature",
        needs: ["choices"],
        half: true,
        build: featureByTemperature,
      },
      {
        id: "feature-by-prompt",
        name: "One feature by prompt",
        needs: ["rankings", "choices"],
        half: true,
        build: featureByPrompt,
      },
      {
        id: "figure-4",
        name: "Figure 4: features against baselines",
        needs: ["rankings"],
        build: besidePaper(figure4),
      },
      { id: "table-ratings", name: "Features against ratings", needs: ["ratings", "choices"], build: ratingsFigure },
    ],
  },
  {
    id: "checks",
    heading: "Five checks",
    lead: "Each asks how far one reading of the results holds, with this study’s numbers.",
    figures: [
      { id: "check-ties", name: "Check 1: ties", needs: ["rankings"], build: ties },
      { id: "check-leak", name: "Check 2: the leak that the head sees", needs: ["variants"], build: leakSize },
      { id: "check-context", name: "Check 3: temperature or text", needs: ["variants"], build: retempering },
      { id: "check-k", name: "Check 4: one K for all", needs: ["variants"], build: commonK },
      { id: "check-ceiling", name: "Check 5: the human ceiling", needs: ["rankings"], build: besidePaper(ceiling) },
    ],
  },
  {
    id: "position",
    heading: "By position",
    figures: [{ id: "figure-position", name: "Along a trace", needs: [], build: byPosition }],
  },
  {
    id: "past",
    heading: "Past the paper",
    lead: "How long a text lasts, and the paper’s open questions: the choice between its two coherent temperatures, a finer grid, and other models.",
    figures: [
      {
        id: "figure-survival",
        name: "How long a text lasts",
        command: "survival",
        needs: ["sweeps"],
        build: survivalFigure,
      },
      { id: "table-half-life", name: "Half-life and diversity", command: "half-life", needs: [], build: halfLifeTable },
      { id: "figure-pair", name: "The coherent pair", command: "pair", needs: ["rankings"], build: coherentPair },
      { id: "figure-cliff", name: "The cliff", command: "cliff", needs: ["sweeps"], build: cliff },
      { id: "figure-feedback", name: "Cause and feedback", command: "feedback", needs: ["sweeps"], build: feedback },
      {
        id: "table-precision",
        name: "The precision of live numbers",
        command: "precision",
        needs: ["sweeps"],
        build: ({ study, others }) =>
          precision(others.some(({ name }) => name === study.name) ? others : [study, ...others]),
      },
    ],
  },
];

export const FIGURES = SECTIONS.flatMap(({ figures }) => figures);
export const FIGURE = Object.fromEntries(FIGURES.map((figure) => [figure.id, figure]));
