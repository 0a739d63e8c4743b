import { area, line, range, scaleLinear, scaleLog } from "d3";
import { useState } from "react";
import type { Reading } from "../metrics/inspection.ts";
import { metricAt } from "../metrics/metrics.ts";
import { count, percentWithout, plural } from "../util/format.ts";
import { ChartFrame } from "./ChartFrame.tsx";
import { textWidth } from "./labels.ts";
import type { Size } from "./use-size.ts";

const MARGIN = { top: 20, right: 6, bottom: 24, left: 36 };
/** Ranks at which the curves are sampled, evenly on the log axis. */
const SAMPLES = 90;

/** The mass on the top n tokens, for p and for q, over every rank in scope. */
export function Cumulative({ reading }: { reading: Reading }) {
  const { kernel, alpha, tokens, width: widthP, step, scope } = reading;
  const { p, q } = kernel;
  const widthQ = kernel.value(metricAt("n#_q", alpha));
  const k = step.head.length;
  const [pointed, setPointed] = useState<number>();
  const description = `p reaches ${alpha}% with ${plural(widthP, "token")}, and q with ${count(widthQ)}, of ${count(tokens)}.`;

  function draw({ width, height }: Size) {
    const [left, right, floor] = [MARGIN.left, width - MARGIN.right, height - MARGIN.bottom];
    const x = scaleLog([1, Math.max(2, tokens)], [left, right]).clamp(true);
    const y = scaleLinear([0, 1], [floor, MARGIN.top]);
    const sampled = range(SAMPLES + 1).map((i) => Math.round(tokens ** (i / SAMPLES)));
    const ranks = [...new Set([...sampled, widthP, widthQ])].sort((a, b) => a - b);
    const [yP, yQ] = [p, q].map((side) => (rank: number) => y(1 - side.beyond(rank)));
    const curve = (of: (rank: number) => number) => line<number>(x, of)(ranks) ?? undefined;
    const showK = scope === "full" && tokens > k;
    const ticks = [1, 10, 100, 1000, 10_000, 100_000].filter(
      (rank) => rank <= tokens && x(rank) < right - 12 && (!showK || Math.abs(x(rank) - x(k)) > 48),
    );

    /** The upper curve is labelled above the plot, and the lower one under its point. */
    const mark = (name: "p" | "q", rank: number, at: number, upper: boolean) => {
      const label = `n${alpha}(${name}) ${scope === "full" && rank > k ? "≈" : "="} ${count(rank)}`;
      const labelX = Math.max(
        left,
        Math.min(upper ? x(rank) - textWidth(label) / 2 : x(rank) + 6, right - textWidth(label) + 8),
      );
      return (
        <>
          <circle className={`dot fill-${name}`} cx={x(rank)} cy={at} r={4.5} />
          <text
            className={`ink-${name} strong haloed`}
            x={labelX}
            y={
              upper
                ? MARGIN.top - 8
                : Math.min(floor - 24, 18 + Math.max(at, (name === "p" ? yP : yQ)(x.invert(labelX))))
            }
          >
            n
            <tspan dy={3} fontSize={9}>
              {alpha}
            </tspan>
            <tspan dy={-3}>{label.slice(3)}</tspan>
          </text>
        </>
      );
    };
    const narrow = x(widthP) - left < 84;
    const qLeads = reading.temperature < 1;

    return (
      <>
        <rect
          className="set-zone"
          x={left}
          y={MARGIN.top}
          width={Math.max(2, x(widthP) - left)}
          height={floor - MARGIN.top}
        />
        {[0, 0.5, alpha / 100].map((share) => (
          <g key={share} transform={`translate(0 ${y(share)})`}>
            <line className="grid" x1={left} x2={right} />
            <text className="faint" x={left - 6} dy="0.35em" textAnchor="end">
              {Math.round(100 * share)}%
            </text>
          </g>
        ))}
        {ticks.map((rank) => (
          <text key={rank} className="faint" x={x(rank)} y={floor + 17} textAnchor="middle">
            {count(rank)}
          </text>
        ))}
        {showK && (
          <g transform={`translate(${x(k)} 0)`}>
            <line className="grid dashed" y1={MARGIN.top} y2={floor + 4} />
            <text y={floor + 17} textAnchor="middle">
              K = {k}
            </text>
          </g>
        )}
        <path className={qLeads ? "between gained" : "between"} d={area<number>(x, yP, yQ)(ranks) ?? undefined} />
        <line className="boundary" x1={x(widthP)} x2={x(widthP)} y1={yP(widthP)} y2={floor} />
        <path className="curve stroke-q" d={curve(yQ)} />
        <path className="curve stroke-p" d={curve(yP)} />
        <text
          className="faint haloed"
          x={x(widthP) + (narrow ? 6 : -6)}
          y={floor - 7}
          textAnchor={narrow ? "start" : "end"}
        >
          {narrow && "‹ "}plausible set
        </text>
        {mark("q", widthQ, yQ(widthQ), qLeads)}
        {mark("p", widthP, yP(widthP), !qLeads)}
        {pointed && <line className="crosshair" x1={x(pointed)} x2={x(pointed)} y1={MARGIN.top} y2={floor} />}
        <rect
          className="target"
          width={width}
          height={height}
          onPointerMove={(event) => setPointed(Math.round(x.invert(event.nativeEvent.offsetX)))}
        />
      </>
    );
  }

  const note = pointed ? (
    <span className="readout">
      top {count(pointed)}: p {percentWithout(p.beyond(pointed))}, q {percentWithout(q.beyond(pointed))}
    </span>
  ) : (
    "by rank, on a log axis"
  );
  return (
    <ChartFrame
      name="cumulative"
      title="Cumulative mass"
      note={note}
      description={description}
      onLeave={() => setPointed(undefined)}
    >
      {draw}
    </ChartFrame>
  );
}
