// Two studies, side by side.

import { CONTROL_IDS } from "../metrics/columns.ts";
import { DIAGNOSTIC } from "../metrics/diagnostics.ts";
import { BASELINE_IDS } from "../metrics/features.ts";
import { FIGURE_3_FEATURES, TABLE_2_FEATURES } from "../metrics/paper-features.ts";
import { plural } from "../util/format.ts";
import { allPanels, correlationPoint, leakTitle, rankedPanels, rhoBars } from "./chart-data.ts";
import { describeSources, labelStudies, listAllCaveats, meansPanel, type NamedStudy } from "./multi-study.ts";
import type { FigureSpec } from "./spec.ts";

export function comparison(given: NamedStudy[], chosenPanel: string): FigureSpec[] {
  const studies = labelStudies(given);
  const panel = (value: string, title?: string, shares?: boolean) => meansPanel(studies, value, title, shares);
  const [ours, theirs] = studies.map(({ analysis }) => new Set(analysis.prompts));
  const common = [...ours].filter((id) => theirs.has(id)).length;
  const shared = { source: describeSources(studies), lacks: listAllCaveats(studies) };

  const ranked = studies.flatMap((study) => {
    const [name] = rankedPanels({
      analysis: study.analysis,
      panels: chosenPanel ? [chosenPanel] : allPanels(study.analysis),
    });
    return name === undefined ? [] : [{ ...study, against: { panel: name } }];
  });
  const groups = [...TABLE_2_FEATURES.slice(0, 4), ...BASELINE_IDS, CONTROL_IDS[0]].map((value) => ({
    title: value,
    rows: ranked.map(({ name, label, tone, analysis, against }) => {
      const point = correlationPoint(analysis, { value }, against);
      return {
        ...point,
        label: `${label}, panel ${against.panel}`,
        tone,
        mark: { of: { value }, against, study: name },
      };
    }),
  }));
  const unranked = studies.filter(({ name }) => !ranked.some((study) => study.name === name));
  const means: FigureSpec = {
    ...shared,
    id: "compare-features",
    title: `${studies[0].label} beside ${studies[1].label}`,
    caption: "Means over each study’s prompts, with their 95% intervals.",
    chart: {
      kind: "lines",
      axis: "temperature",
      columns: 3,
      panels: [
        panel(DIAGNOSTIC.appended.id, "Draws from outside the top K", true),
        panel(DIAGNOSTIC.leakage.id, leakTitle(studies[0].analysis.variant), true),
        panel(DIAGNOSTIC.outsideP.id, "p’s own share out there", true),
        ...[...FIGURE_3_FEATURES.slice(0, 4), ...BASELINE_IDS.slice(0, 2)].map((id) => panel(id)),
      ],
    },
    notes: [`They have ${plural(ours.size, "prompt")} and ${theirs.size}, of which ${common} have the same id.`],
  };
  const rankings: FigureSpec = {
    ...shared,
    id: "compare-rankings",
    title: "Which features follow each study’s rankings?",
    caption: "Each study is set against its own raters, so a gap may come from them as well as from the model.",
    chart: rhoBars(groups),
  };
  if (unranked.length === 0) return [means, rankings];
  const lacks = unranked.map(
    ({ label }) =>
      `${label} has no rankings${chosenPanel && ` in panel ${chosenPanel}`}, so correlations are not compared.`,
  );
  return [{ ...means, lacks: [...shared.lacks, ...lacks] }];
}
