// Each claim of the paper with its verdict on a study, and a sentence that sums them up.
import type { Analysis } from "./analysis.ts";
import { BEST_MEASURE, CLAIMS, COLLAPSE, LEAD } from "./claims.ts";
import { matchPaperPanel } from "./panels.ts";
import { CONDITION_RULES } from "./preconditions.ts";
import { DOUBT_RULE, USUAL_RULE, type Verdict } from "./verdicts.ts";

export type Scorecard = ReturnType<typeof buildScorecard>;

/** Those that bear on every claim. */
export const SHARED_RULES = [USUAL_RULE, DOUBT_RULE, ...CONDITION_RULES];

function describeCollapse(verdicts: Verdict[]): string | undefined {
  const tested = verdicts.filter((verdict) => verdict !== "untested");
  if (tested.length === 0) return;
  const all = (wanted: Verdict) => tested.every((verdict) => verdict === wanted);
  const outcome = all("holds") ? "replicates" : all("fails") ? "does not replicate" : "replicates in part";
  return `the collapse of text at T = 1.5 ${outcome}${tested.length < verdicts.length ? ", as far as it is tested" : ""}`;
}

function describeMeasure(best: Verdict, lead: Verdict): string | undefined {
  if (best === "untested") return;
  const subject = "the paper’s best measure";
  if (best === "fails") return `${subject} does not predict the creativity ranking as reported`;
  const beside = {
    holds: " and beats the usual measures",
    qualified: ", but no better than knowing which text was the hottest",
    weaker: " and leads the usual measures by less than reported",
    fails: ", but without the reported lead over the usual measures",
    untested: "",
  };
  return `${subject} predicts the creativity ranking${best === "weaker" ? " less well than reported" : ""}${beside[lead]}`;
}

function summarize(verdicts: Map<string, Verdict>): string {
  const read = ({ id }: { id: string }) => verdicts.get(id) ?? "untested";
  const [collapse, measure] = [describeCollapse(COLLAPSE.map(read)), describeMeasure(read(BEST_MEASURE), read(LEAD))];
  if (!collapse && !measure) return "This study cannot test the paper’s main claims.";
  const first = collapse ?? "the collapse of text at T = 1.5 is untested";
  const second = measure ?? "whether the logits predict creativity is untested";
  return `${first[0].toUpperCase()}${first.slice(1)}; ${second}.`;
}

/** The features are set against the first of `panels` that has ranks, and against people only if no other has. */
export function buildScorecard(analysis: Analysis, panels = ["llm", ...analysis.panels.keys()]) {
  const ranked = panels.filter((panel) => analysis.raters(panel).length > 0);
  const panel = ranked.find((name) => name !== "human") ?? ranked.at(0);
  const claims = CLAIMS.flatMap(({ topic, claims }) =>
    claims.map(({ id, says, note = null, figure, rule, reported, test }) => ({
      id,
      topic,
      says,
      note,
      reported: reported(matchPaperPanel(panel)),
      ...test({ analysis, panels, panel }),
      rule,
      figure,
    })),
  );
  return { summary: summarize(new Map(claims.map(({ id, verdict }) => [id, verdict]))), panel: panel ?? null, claims };
}
