// The paper's reported values beside a study's own. Whether they agree is for the scorecard in Figures to say.
import type { Analysis } from "../../../analysis/analysis.ts";
import { countAppends } from "../../../analysis/report.ts";
import { reported, TOP_FEATURE } from "../../../metrics/paper-features.ts";
import { count, plainPercent } from "../../../util/format.ts";
import { type Phrase, say, strong } from "../phrase.ts";

export interface Claim {
  name: string;
  reported: number;
  own: number;
}

const KEPT = "post_cum_on_pre90__mean";
const REPORTED_KEPT: Record<string, number> = reported.figure3[KEPT];

/** Two shares at one of the paper's temperatures. The analysis is in the head scope. */
export function listClaims(analysis: Analysis, temperature: number): Claim[] {
  const t = analysis.temperatures.indexOf(temperature);
  const theirs = reported.table1.find((row) => row.temperature === temperature);
  if (t < 0 || !theirs) throw new Error(`the study and the paper do not share T = ${temperature}`);
  const { appends, positions } = countAppends(analysis, [analysis.axis.conditions[t]]);
  return [
    {
      name: `The leak, counted within the top ${count(theirs.k)} tokens`,
      reported: 1 - REPORTED_KEPT[temperature],
      own: 1 - analysis.mean({ value: KEPT }, t).value,
    },
    {
      name: `Draws that came from outside those ${count(theirs.k)}`,
      reported: theirs.appends / theirs.positions,
      own: (appends ?? Number.NaN) / positions,
    },
  ];
}

export function describeClaims(temperature: number, [leak]: Claim[]): Phrase {
  const [theirs, own] = [leak.reported, leak.own].map((share) => strong(plainPercent(share)));
  return say`At T = ${temperature}, the paper reports a leak of ${theirs}, and this study measures ${own}.`;
}

/** How closely the paper's best feature follows the rankings of its panel of models. */
export function correlateTopFeature(analysis: Analysis): Claim {
  return {
    name: "Its best measure’s correlation with the rankings, over all three temperatures",
    reported: reported.table2[0].llm,
    own: analysis.correlation({ value: TOP_FEATURE }, { panel: "llm" }).rho ?? Number.NaN,
  };
}
