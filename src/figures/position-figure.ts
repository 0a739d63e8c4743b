import { median } from "d3-array";
import { isKnown, mean } from "../math/aggregates.ts";
import { DIAGNOSTIC, STRETCHES } from "../metrics/diagnostics.ts";
import { METRIC, type Metric } from "../metrics/metrics.ts";
import { count, quantity } from "../util/format.ts";
import { chosenConditions, leakTitle, lineChart, ownShareNote, type Summarise, summaryPoint } from "./chart-data.ts";
import type { Context } from "./context.ts";
import type { Format } from "./format.ts";
import type { FigureSpec, LinePanel } from "./spec.ts";

const stretch = (metric: Metric, start: number) => ({ value: DIAGNOSTIC.stretch(metric, start).id });

export function byPosition({ analysis }: Context): FigureSpec {
  const reached = STRETCHES.filter((start) =>
    analysis.rows(stretch(METRIC.leakage90, start)).some((row) => row.some(isKnown)),
  );
  const panel = (title: string, metric: Metric, summarise: Summarise, format: Format): LinePanel => ({
    title,
    x: reached.map(count),
    format,
    lines: chosenConditions(analysis).map(({ t, tone }) => ({
      label: `T = ${analysis.axis.labels[t]}`,
      tone,
      points: reached.map((start) => summaryPoint(analysis, stretch(metric, start), t, summarise)),
    })),
  });
  const leak = panel(leakTitle(analysis.variant), METRIC.leakage90, mean, "percent");
  const width = panel(
    "Plausible set’s size at 90%",
    METRIC.n90_p,
    (values) => median(values) ?? Number.NaN,
    "quantity",
  );
  const hottest = width.lines.at(-1);
  const sizes = (hottest?.points ?? []).flatMap(({ value }, i) => (isKnown(value) ? { value, from: width.x[i] } : []));
  const [first, last] = [sizes[0], sizes[sizes.length - 1]];
  return {
    title:
      hottest && sizes.length > 1
        ? `At ${hottest.label} the plausible set’s size is ${quantity(first.value)} at the start, and ${quantity(last.value)} from token ${last.from} on`
        : "There are too few positions here to follow",
    caption:
      "Each point is a stretch of positions, twice as long as the one before, over the traces that reach it: their mean leakage, and their median width. At the first position all temperatures have read the same text, so their widths differ only where K does. Leakage can fall as a text comes apart, because the plausible set that it is measured against is widening.",
    chart: lineChart(2, [{ ...leak, shares: true }, width], "from position"),
    notes: [ownShareNote(analysis)],
  };
}
