// What a figure is built from.
import type { Analysis, Series } from "../analysis/analysis.ts";
import { CONTROL_IDS } from "../metrics/columns.ts";
import { FEATURE_IDS } from "../metrics/features.ts";
import { TOP_FEATURE } from "../metrics/paper-features.ts";
import type { Manifest } from "../study/manifest.ts";

export interface NamedStudy {
  /** As the URL has it. */
  name: string;
  manifest: Manifest;
  /** The family that its analysis is narrowed to. */
  family?: string;
  analysis: Analysis;
}

/** An analysis, and the panels that the reader has chosen to see. */
export interface Context {
  analysis: Analysis;
  panels: string[];
}

/** What the reader has chosen in Table 2: its rows, its pair of conditions, and the feature to draw under it. */
export interface Choices {
  rows?: string[];
  pair?: string;
  feature?: string;
}

export function chosenFeature({ feature = "" }: Pick<Choices, "feature">): string {
  return FEATURE_IDS.includes(feature) || CONTROL_IDS.includes(feature) ? feature : TOP_FEATURE;
}

export interface FigureInput extends Context {
  study: NamedStudy;
  /** The sweeps, or the study to compare with, for a figure that needs them. */
  others: NamedStudy[];
  /** The one panel chosen, or "" for all. */
  panel: string;
  choices: Choices;
}

export function figureInput(
  study: NamedStudy,
  { others = [], panel = "", choices = {} }: Partial<Pick<FigureInput, "others" | "panel" | "choices">> = {},
): FigureInput {
  const { analysis } = study;
  const panels = allPanels(analysis).filter((name) => !panel || name === panel);
  return { analysis, panels, study, others, panel, choices };
}

/** The paper's two panels are always listed, so that its values have a place. */
export function allPanels(analysis: Analysis): string[] {
  return [...new Set(["llm", "human", ...analysis.panels.keys()])];
}

export function rankedPanels({ analysis, panels }: Context): string[] {
  return panels.filter((panel) => analysis.raters(panel).length > 0);
}

/** The panel for figures that have room for one. */
export function mainPanel(context: Context): Series | undefined {
  const [panel] = rankedPanels(context);
  return panel === undefined ? undefined : { panel };
}

/** A title for a figure of rankings, which `state` words from the main panel. Among several, it names that panel. */
export function stateOfPanel(context: Context, state: (panel: string) => string | undefined): string {
  const [panel, ...others] = rankedPanels(context);
  if (panel === undefined || context.analysis.temperatures.length < 2) return "There are no rankings here to go by";
  const finding = state(panel) ?? "These rankings give too little to go by";
  return others.length > 0 ? `${finding} (panel ${panel})` : finding;
}

export function wantsPeople({ analysis, panels }: Context): boolean {
  return panels.includes("human") && analysis.raters("human").length === 0;
}

export function lacksRankings(context: Context): string[] {
  if (context.analysis.temperatures.length < 2)
    return [
      `${context.analysis.studyConditions.length > 1 ? "One condition is picked" : "This study has one temperature"}, and a ranking needs two.`,
    ];
  return mainPanel(context)
    ? []
    : [
        "These prompts have no whole ballot in the chosen panels. Rate makes some, and so does the command “thermoscope judge”.",
      ];
}
