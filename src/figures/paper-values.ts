// The paper's values stand only beside conditions like the paper's.
import type { Analysis } from "../analysis/analysis.ts";
import { isLikePaper } from "../trace/condition.ts";
import { type Context, mainPanel } from "./context.ts";
import type { Chart, FigureSpec } from "./spec.ts";

export const OTHER_CONDITIONS =
  "The paper’s values are not shown. It ranks one model at T = 0.3, 0.8 and 1.5 with no cut, and other conditions are compared here.";

/** The paper's value for each compared condition that is like one of its own. */
export function reportedByCondition({ axis }: Analysis, byTemperature: Record<string, number> = {}) {
  return axis.conditions.map((condition) =>
    isLikePaper(condition) ? byTemperature[condition.sampler.temperature] : undefined,
  );
}

/** The paper's sentences about its temperatures, where one of those is among the compared. */
export function reportedNotes({ axis }: Analysis, ...notes: string[]): string[] {
  return axis.conditions.some(isLikePaper) ? notes : [];
}

const isOwn = ({ reported }: { reported?: boolean }) => !reported;

function removeReported(chart: Chart): Chart | undefined {
  if (chart.kind === "lines" || chart.kind === "paths") return chart;
  if (chart.kind === "table") {
    const rows = chart.rows.map((cells) => cells.filter((_, i) => isOwn(chart.columns[i])));
    return { ...chart, columns: chart.columns.filter(isOwn), rows };
  }
  const groups = chart.groups.flatMap((group) => {
    const rows = group.rows.flatMap(({ reported, ...row }) =>
      reported === undefined || row.n || row.value ? row : [],
    );
    return rows.length ? { ...group, rows, rules: group.rules?.filter(isOwn), gaps: group.gaps?.filter(isOwn) } : [];
  });
  return groups.length ? { ...chart, groups } : undefined;
}

/** For a figure of rankings, all of whose values depend on which conditions were ranked together. */
export function besidePaper<Input extends Context>(build: (input: Input) => FigureSpec) {
  return (input: Input): FigureSpec => {
    const spec = build(input);
    if (input.analysis.axis.isPapers || !mainPanel(input)) return spec;
    const lacks = [...(spec.lacks ?? []), OTHER_CONDITIONS];
    return { ...spec, chart: spec.chart && removeReported(spec.chart), reported: [], lacks, wantsPeople: false };
  };
}
