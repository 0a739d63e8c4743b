import { fixed, formatInterval } from "./format.ts";
import type { Cell, Paths, Point, Table } from "./spec.ts";

const toCell = ({ value, interval }: Point): Cell => ({
  text: fixed(value),
  aside: formatInterval(interval),
  value,
  interval,
});

/** The points of a chart of paths, for a terminal or a CSV. */
export function pathTable({ axis, panels }: Paths): Table {
  return {
    kind: "table",
    columns: ["condition", axis, ...panels.map(({ title }) => title)].map((label) => ({ label })),
    rows: panels[0].paths.flatMap(({ label, points }, path) =>
      points.map((point, i) => [
        { text: `${label}, T = ${point.label}` },
        toCell(point.x),
        ...panels.map(({ paths }) => toCell(paths[path].points[i].y)),
      ]),
    ),
  };
}
