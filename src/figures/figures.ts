// The table of figures. The page, the command line, docs/figures.md and the tests are all made from it.

import { buildScorecard } from "../analysis/scorecard.ts";
import { coherentPair } from "./coherent-pair.ts";
import { compareFeatures, compareRankings } from "./comparison.ts";
import type { FigureInput } from "./context.ts";
import { featureByPrompt, featureByTemperature, figure3, figure4 } from "./feature-figures.ts";
import { commonK, leakSize, retempering } from "./logit-checks.ts";
import { byModel } from "./models.ts";
import { besidePaper } from "./paper-values.ts";
import { byPosition } from "./position-figure.ts";
import { precisionFigure } from "./precision.ts";
import { figure1, figure2 } from "./rank-figures.ts";
import { ceiling, ties } from "./ranking-checks.ts";
import { ratingsFigure } from "./ratings.ts";
import { samplerFeature } from "./sampler-feature.ts";
import { samplerMap } from "./sampler-map.ts";
import { samplerTradeoff } from "./sampler-tradeoff.ts";
import type { FigureSpec } from "./spec.ts";
import { halfLifeTable, survivalFigure } from "./survival.ts";
import { cliff, feedback } from "./sweep.ts";
import { table1, table2 } from "./tables.ts";
import { wholeStudy } from "./whole-study.ts";

/** What a figure may need besides the open study's overview. It is built only once all of that has loaded. */
export const NEEDS = {
  rankings: "the study’s rankings",
  ratings: "the study’s ratings, without which it is not shown",
  choices: "the features chosen in Table 2",
  variants: "the study in both scopes, and cut to one K",
  comparison: "the study to compare with",
  sweeps: "the studies with many temperatures",
  samplers: "the open study if it compares samplers, or else the first that does, with its ratings",
};
export type Need = keyof typeof NEEDS;

export interface Figure {
  /** For links and exports. */
  id: string;
  /** What it is called in the contents and above its title, which depends on the data. */
  name: string;
  needs: Need[];
  /** Its name in `thermoscope figure`, if that prints it. */
  command?: string;
  /** Whether it shares its row with another. */
  half?: boolean;
  /** Whether only its title shows until the reader opens it. */
  folded?: boolean;
  /** Undefined where the figure does not apply. */
  build(input: FigureInput): FigureSpec | undefined;
}

export interface Section<F = Figure> {
  id: string;
  /** In the contents. It is also shown on the page if the section has a `lead`. */
  heading: string;
  lead?: string;
  figures: F[];
}

function scorecardFigure({ analysis, panels }: FigureInput): FigureSpec {
  const scorecard = buildScorecard(analysis, panels);
  return { title: scorecard.summary, caption: "", scorecard };
}

/** In the page's order. */
export const SECTIONS: Section[] = [
  {
    id: "verdicts",
    heading: "Does it hold up?",
    figures: [{ id: "scorecard", name: "The scorecard", needs: ["rankings"], build: scorecardFigure }],
  },
  {
    id: "texts",
    heading: "The whole study",
    figures: [{ id: "whole-study", name: "The whole study", needs: [], build: wholeStudy }],
  },
  {
    id: "comparison",
    heading: "Two studies",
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
    ],
  },
  {
    id: "paper",
    heading: "The paper’s figures",
    lead: "Its two tables and four figures, computed again on this study.",
    figures: [
      { id: "table-1", name: "Table 1: draws from outside the top K", needs: [], build: table1 },
      {
        id: "figure-1",
        name: "Figure 1: the preferred temperature",
        needs: ["rankings"],
        half: true,
        build: besidePaper(figure1),
      },
      {
        id: "figure-2",
        name: "Figure 2: agreement between raters",
        needs: ["rankings"],
        half: true,
        build: besidePaper(figure2),
      },
      { id: "figure-3", name: "Figure 3: features by temperature", needs: [], folded: true, build: figure3 },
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
        folded: true,
        build: featureByTemperature,
      },
      {
        id: "feature-by-prompt",
        name: "One feature by prompt",
        needs: ["rankings", "choices"],
        half: true,
        folded: true,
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
    lead: "Each tests one reading of those results. Open a finding to see its figure.",
    figures: [
      { id: "check-ties", name: "Check 1: ties", needs: ["rankings"], folded: true, build: ties },
      {
        id: "check-leak",
        name: "Check 2: the leak that the head sees",
        needs: ["variants"],
        folded: true,
        build: leakSize,
      },
      {
        id: "check-context",
        name: "Check 3: temperature or text",
        needs: ["variants"],
        folded: true,
        build: retempering,
      },
      { id: "check-k", name: "Check 4: one K for all", needs: ["variants"], folded: true, build: commonK },
      {
        id: "check-ceiling",
        name: "Check 5: the human ceiling",
        needs: ["rankings"],
        folded: true,
        build: besidePaper(ceiling),
      },
    ],
  },
  {
    id: "samplers",
    heading: "Cutting the tail",
    lead: "The paper draws from the whole vocabulary, but most programs cut its tail first. These figures ask what that saves, and what it costs.",
    figures: [
      {
        id: "figure-sampler-map",
        name: "Where text lasts",
        command: "samplers",
        needs: ["samplers"],
        build: samplerMap,
      },
      {
        id: "figure-tradeoff",
        name: "Quality against diversity",
        command: "tradeoff",
        needs: ["samplers"],
        build: samplerTradeoff,
      },
      {
        id: "figure-cut-feature",
        name: "The top feature under a cut",
        command: "cut-feature",
        needs: ["samplers"],
        build: samplerFeature,
      },
    ],
  },
  {
    id: "past",
    heading: "Past the paper",
    lead: "How long a text lasts, and the paper’s open questions: a finer grid of temperatures, other models, and the choice between its two coherent temperatures.",
    figures: [
      {
        id: "figure-survival",
        name: "How long a text lasts",
        command: "survival",
        needs: ["sweeps"],
        build: survivalFigure,
      },
      { id: "figure-feedback", name: "Cause and feedback", command: "feedback", needs: ["sweeps"], build: feedback },
      {
        id: "figure-models",
        name: "Model by model",
        command: "models",
        needs: ["sweeps"],
        build: byModel,
      },
      { id: "figure-cliff", name: "The cliff", command: "cliff", needs: ["sweeps"], folded: true, build: cliff },
      {
        id: "figure-pair",
        name: "The coherent pair",
        command: "pair",
        needs: ["rankings"],
        folded: true,
        build: coherentPair,
      },
      { id: "figure-position", name: "Along a trace", needs: [], folded: true, build: byPosition },
      {
        id: "table-half-life",
        name: "Half-life and diversity",
        command: "half-life",
        needs: [],
        folded: true,
        build: halfLifeTable,
      },
      {
        id: "table-precision",
        name: "The precision of live numbers",
        command: "precision",
        needs: ["sweeps"],
        folded: true,
        build: precisionFigure,
      },
    ],
  },
];

export const FIGURES = SECTIONS.flatMap(({ figures }) => figures);
export const FIGURE = Object.fromEntries(FIGURES.map((figure) => [figure.id, figure]));
