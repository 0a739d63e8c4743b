import { median } from "d3-array";
import { isKnown, mean } from "../math/aggregates.ts";
import { AUDIT, STRETCHES } from "../metrics/audit.ts";
import { count, percent, quantity } from "../util/format.ts";
import { type Context, chosenTemperatures, leakTitle, ownShareNote } from "./parts.ts";
import type { FigureSpec, LinePanel } from "./spec.ts";

export function byPosition({ analysis }: Context): FigureSpec {
  const reached = STRETCHES.filter((start) =>
    analysis.rows({ value: AUDIT.leakageFrom(start) }).some((row) => row.some(isKnown)),
  );
  const panel = (
    title: string,
    columnId: (start: number) => string,
    summarise: (values: number[]) => number,
    format: LinePanel["format"],
  ): LinePanel => ({
    title,
    x: reached.map(count),
    format,
    lines: chosenTemperatures(analysis).map(({ t, temperature, tone }) => ({
      label: `T = ${temperature}`,
      tone,
      points: reached.map((start) => {
        const of = { value: columnId(start) };
        return {
          value: summarise(analysis.column(of, t)),
          n: analysis.column(of, t).length,
          mark: { of, temperature },
        };
      }),
    })),
  });
  const leak = panel(leakTitle(analysis.variant), AUDIT.leakageFrom, mean, percent);
  return {
    id: "figure-position",
    title: "Along a trace: when does it come apart?",
    caption:
      "Each point is a stretch of positions, twice as long as the one before, over the traces that reach it: their mean leakage, and their median width. At the first position all temperatures have read the same text, so their widths differ only where K does. Leakage can fall as a text comes apart, because the plausible set that it is measured against is widening.",
    chart: {
      kind: "lines",
      axis: "from position",
      columns: 2,
      panels: [
        { ...leak, shares: true },
        panel("Width of p, n90", AUDIT.widthFrom, (values) => median(values) ?? Number.NaN, quantity),
      ],
    },
    notes: [ownShareNote(analysis)],
  };
}
