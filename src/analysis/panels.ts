// The paper has two panels of raters, one of language models and one of people. A study may have others too.

export type PaperPanel = "llm" | "human";

const MEMBERS: Record<PaperPanel, string> = { llm: "model judges", human: "people" };

export const isPaperPanel = (panel: string): panel is PaperPanel => Object.hasOwn(MEMBERS, panel);
export const matchPaperPanel = (panel?: string): PaperPanel => (panel === "human" ? "human" : "llm");

/** Who a panel is, in a plural that needs no knowledge of its id. */
export const nameMembers = (panel: string) => (isPaperPanel(panel) ? MEMBERS[panel] : `the raters of panel ${panel}`);

/** The same with its id and its raters, as in "the people of panel human (ada)". */
export const describeMembers = (panel: string, raters: string) =>
  `the ${isPaperPanel(panel) ? MEMBERS[panel] : "raters"} of panel ${panel} (${raters})`;
