import { pointCell } from "./chart-data.ts";
import type { Paths, Table } from "./spec.ts";

/** The points of a chart of paths, for a terminal or a CSV. */
export function pathTable({ axis, panels }: Paths): Table {
  return {
    kind: "table",
    columns: ["condition", axis, ...panels.map(({ title }) => title)].map((label) => ({ label })),
    rows: panels[0].paths.flatMap(({ label, points }, path) =>
      points.map((point, i) => [
        { text: `${label}, T = ${point.label}` },
        pointCell(point.x),
        ...panels.map(({ paths }) => pointCell(paths[path].points[i].y)),
      ]),
    ),
  };
}
