import type { LineKey } from "../figures/spec.ts";
import { layOutLegend, TEXT_ROW } from "./line-layout.ts";

/** A dot and a name for each line. `top` is the first row's baseline. */
export function LineKeys({ lines, width, top }: { lines: LineKey[]; width: number; top: number }) {
  return layOutLegend(lines, width).map(({ text, tone, x, row }) => (
    <g key={text} className={`tone-${tone}`} transform={`translate(${x} ${top + row * TEXT_ROW})`}>
      <circle className="point" cx={4} cy={-4} r={4} />
      <text x={12}>{text}</text>
    </g>
  ));
}
