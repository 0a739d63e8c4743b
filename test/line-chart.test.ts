import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { LineChart } from "../src/charts/LineChart.tsx";

function draw(x: string[], lines: number, width: number, at = undefined): string {
  const line = (i: number) => ({
    label: `${i}`,
    tone: "cool",
    points: x.map((_, t) => ({ value: t + i / 100, n: 1 })),
  });
  const panel = { title: "a", x, at, format: "quantity", lines: Array.from({ length: lines }, (_, i) => line(i)) };
  const chart = { kind: "lines", axis: "temperature", columns: 4, panels: [panel] };
  return renderToStaticMarkup(createElement(LineChart, { chart, width, title: "" }));
}
const SWEEP = [0.2, 0.4, 0.6, 0.8, 1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.8];

test.each([358, 980])("at %i px, a small panel labels every one of many conditions", (width) => {
  const mixed = ["0.7a", "0.7b", "1.5a", "1.5b", "1.5c", "2.5a", "2.5b", "2.5c"];
  for (const lines of [1, 2]) {
    for (const labels of [mixed.slice(0, 5), mixed])
      for (const label of labels) expect(draw(labels, lines, width)).toContain(`>${label}</text>`);
    for (const t of SWEEP) expect(draw(SWEEP.map(String), lines, width, SWEEP)).toContain(`>${t}</text>`);
  }
});

test("no point lies under another, or under a line", () => {
  const svg = draw(SWEEP.map(String), 3, 980, SWEEP);
  const points = [...svg.matchAll(/class="point" cx="([\d.]+)" cy="([\d.]+)" r="([\d.]+)"/g)].map((found) =>
    found.slice(1).map(Number),
  );
  expect(points).toHaveLength(33);
  for (const [i, [x, y, r]] of points.entries())
    for (const other of points.slice(i + 1))
      expect(Math.hypot(x - other[0], y - other[1])).toBeGreaterThanOrEqual(2 * r);
  expect(svg.lastIndexOf('class="line"')).toBeLessThan(svg.indexOf('class="backdrop"'));
});
