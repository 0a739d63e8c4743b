import { leastIndex } from "d3";
import { useMemo } from "react";
import { isAppend } from "../../math/logits.ts";
import { APART_IDS, findApart } from "../../metrics/apart.ts";
import { findColumn, formatValue } from "../../metrics/columns.ts";
import type { Cursor } from "../../metrics/cursor.ts";
import { DIVERSITY } from "../../metrics/diversity.ts";
import { metricRows } from "../../metrics/inspection.ts";
import { hasTail } from "../../metrics/kernel.ts";
import { summarize, summaryValue, variantHeadSize } from "../../metrics/summary.ts";
import { cutHeads, type Trace } from "../../trace/trace.ts";
import { navigate, useView } from "../navigation.ts";

/** For a link from Figures: the feature's value in each trace, and the token that stands best for it in the linked one. */
export function useFigureToken(
  traces: Trace[],
  names: string[],
  temperatures: number[],
): { values?: string; cursor?: Cursor } {
  // Diversity needs all of a prompt's samples, and these are only the ones on screen.
  const feature = useView((view) => (view.feature === DIVERSITY.id ? undefined : view.feature));
  const wanted = useView((view) => view.scope);
  const k = useView((view) => view.k);
  const linked = useView((view) => (view.position === undefined ? view.trace : undefined));
  const scope = traces.every(hasTail) ? wanted : "head";
  const numbers = useMemo(
    () =>
      feature &&
      summarize(traces, { scope, k }, temperatures).flatMap((summary) =>
        summary.columns.has(feature) ? summaryValue(summary, feature) : [],
      ),
    [feature, traces, scope, k, temperatures],
  );
  if (!feature || !numbers || typeof numbers[0] !== "number") return {};
  const column = findColumn(feature, temperatures);
  const values = `${feature} is ${names.map((name, i) => `${formatValue(column, numbers[i])} at ${name}`).join(names.join("").includes(",") ? "; " : ", ")}`;

  const trace = traces.findIndex(({ id }) => id === linked);
  const { metric, kind, start } = column ?? {};
  if (trace < 0) return { values };
  const shown = cutHeads(traces[trace], variantHeadSize({ scope, k }));
  const openAt = (position: number) => ({ values, cursor: { trace, position: Math.max(0, position) } });
  if (APART_IDS.includes(feature)) return openAt(findApart(traces[trace]) ?? 0);
  // Appends and censoring open on the first append; a feature of the whole trace, which no one token stands for, on the first token.
  if (!metric) return openAt(kind === "diagnostic" ? shown.steps.findIndex(isAppend) : 0);
  const rows = metricRows(shown, scope);
  const nearest = leastIndex(rows, (row) => Math.abs(row[metric.index] - numbers[trace])) ?? 0;
  return openAt(start ? Math.min(start, rows.length) - 1 : nearest);
}

export function FromFigures({ values, k }: { values?: string; k?: number }) {
  return (
    <p className="from-figures">
      {[values, k && `heads are cut to K = ${k}`].filter(Boolean).join("; ")}.{" "}
      <button type="button" className="link" onClick={() => navigate({ feature: undefined, k: undefined })}>
        Clear
      </button>
    </p>
  );
}
