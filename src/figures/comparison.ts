// Two studies, side by side.

import { isKnown } from "../math/aggregates.ts";
import { CONTROL_IDS } from "../metrics/columns.ts";
import { DIAGNOSTIC } from "../metrics/diagnostics.ts";
import { BASELINE_IDS } from "../metrics/features.ts";
import { FIGURE_3_FEATURES, TABLE_2_FEATURES, TOP_FEATURE } from "../metrics/paper-features.ts";
import { count, percent, plural } from "../util/format.ts";
import { correlationPoint, leakTitle, lineChart, rhoBars } from "./chart-data.ts";
import { allPanels, type FigureInput, rankedPanels } from "./context.ts";
import { fixed, plainName } from "./format.ts";
import { describeSources, findLengthLimit, labelStudies, listAllCaveats, meansPanel } from "./multi-study.ts";
import type { FigureSpec, LinePanel } from "./spec.ts";

/** Both studies, each with the panel that its features are set against, if it has one. */
function pairStudies({ study, others, panel }: FigureInput) {
  return labelStudies([study, ...others]).map((labelled) => ({
    ...labelled,
    panel: rankedPanels({ analysis: labelled.analysis, panels: panel ? [panel] : allPanels(labelled.analysis) })[0],
  }));
}

/** The leakage of each line, at the hottest temperature that all of them have. */
function stateLeakage({ x, lines }: LinePanel): string | undefined {
  const t = x.findLastIndex((_, i) => lines.every(({ points }) => isKnown(points[i].value)));
  if (t < 0 || lines.length !== 2) return;
  return `At T = ${x[t]}, ${lines.map(({ label, points }) => `${label} leaks ${percent(points[t].value)}`).join(" and ")}`;
}

export function compareFeatures(input: FigureInput): FigureSpec {
  const studies = pairStudies(input);
  const [ours, theirs] = studies.map(({ analysis }) => new Set(analysis.prompts));
  const common = [...ours].filter((id) => theirs.has(id)).length;
  const { appended, leakage, outsideP } = DIAGNOSTIC;
  const unranked = studies.filter(({ panel }) => panel === undefined);
  const leaks = meansPanel(studies, leakage.id, leakTitle(input.analysis.variant), true);
  const lengths = studies.map(findLengthLimit);
  const unequal = `Their texts differ in length, up to ${count(lengths[0])} tokens against ${count(lengths[1])}. That alone moves a feature, since more of a long hot text has come apart.`;
  return {
    title: stateLeakage(leaks) ?? `${studies[0].label} beside ${studies[1].label}`,
    caption: "Means over each study’s prompts, with their 95% intervals.",
    source: describeSources(studies),
    chart: lineChart(3, [
      meansPanel(studies, appended.id, appended.name, true),
      leaks,
      meansPanel(studies, outsideP.id, outsideP.name, true),
      ...[...FIGURE_3_FEATURES.slice(0, 4), ...BASELINE_IDS.slice(0, 2)].map((id) => meansPanel(studies, id)),
    ]),
    notes: [`They have ${plural(ours.size, "prompt")} and ${theirs.size}, of which ${common} have the same id.`],
    lacks: [
      ...(lengths[0] === lengths[1] ? [] : [unequal]),
      ...listAllCaveats(studies),
      ...unranked.map(
        ({ label }) =>
          `${label} has no rankings${input.panel && ` in panel ${input.panel}`}, so correlations are not compared.`,
      ),
    ],
  };
}

/** There is no such figure unless both studies are ranked. */
export function compareRankings(input: FigureInput): FigureSpec | undefined {
  const studies = pairStudies(input);
  if (studies.some(({ panel }) => panel === undefined)) return undefined;
  const groups = [...TABLE_2_FEATURES.slice(0, 4), ...BASELINE_IDS, CONTROL_IDS[0]].map((value) => ({
    title: `${plainName(value)} (${value})`,
    rows: studies.map(({ name, label, tone, analysis, panel }) => ({
      ...correlationPoint(analysis, { value }, { panel }),
      label: `${label}, panel ${panel}`,
      tone,
      mark: { of: { value }, against: { panel }, study: name },
    })),
  }));
  const tops = studies.map(
    ({ label, analysis, panel }) =>
      `${fixed(analysis.correlation({ value: TOP_FEATURE }, { panel }).rho, 2)} in ${label}`,
  );
  return {
    title: `The paper’s top feature has a ρ of ${tops.join(" and ")}`,
    caption: "Each study is set against its own raters, so a gap may come from them as well as from the model.",
    source: describeSources(studies),
    chart: rhoBars(groups),
    lacks: listAllCaveats(studies),
  };
}
