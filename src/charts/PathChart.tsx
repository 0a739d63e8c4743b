import { extent, line as linePath, scaleLinear } from "d3";
import { fixed } from "../figures/format.ts";
import type { Mark, PathPanel, PathPoint, Paths, Point } from "../figures/spec.ts";
import { isKnown } from "../math/aggregates.ts";
import { LineKeys } from "./LineKeys.tsx";
import { layOutLegend, TEXT_ROW } from "./line-layout.ts";
import { type ChartProps, MarkButton } from "./MarkButton.tsx";

const GAP = 32;
const LEFT = 30;
const TITLE = 30;
const PLOT = 300;
const UNDER = 48;
const NARROWEST = 340;

const listEnds = ({ value, interval }: Point) => [value, ...(interval ?? [])];
const describe = ({ value, interval }: Point, digits: number) =>
  fixed(value, digits) + (interval ? ` [${interval.map((end) => fixed(end, digits)).join(", ")}]` : "");

interface PanelProps {
  panel: PathPanel;
  axis: string;
  width: number;
  onPick: (mark: Mark) => void;
}

function Panel({ panel: { title, rule, paths }, axis, width, onPick }: PanelProps) {
  const drawn = paths.map((path) => ({
    ...path,
    points: path.points.filter(({ x, y }) => isKnown(x.value) && isKnown(y.value)),
  }));
  const all = drawn.flatMap(({ points }) => points);
  const findRange = (side: "x" | "y") => extent(all.flatMap((point) => listEnds(point[side]))).map((end = 0) => end);
  const bottom = TITLE + PLOT;
  const x = scaleLinear(findRange("x"), [LEFT, width - 10]).nice(5);
  const y = scaleLinear(findRange("y"), [bottom, TITLE]).nice(5);
  const join = linePath<PathPoint>(
    (point) => x(point.x.value),
    (point) => y(point.y.value),
  );
  const cross = ({ x: across, y: up }: PathPoint) =>
    (across.interval ? `M${x(across.interval[0])} ${y(up.value)}H${x(across.interval[1])}` : "") +
    (up.interval ? `M${x(across.value)} ${y(up.interval[0])}V${y(up.interval[1])}` : "");

  return (
    <>
      <text className="strong" y={14}>
        Mean {title}
      </text>
      {y.ticks(5).map((tick) => (
        <g key={tick} transform={`translate(0 ${y(tick)})`}>
          <line className="grid" x1={LEFT} x2={width - 10} />
          <text className="number faint small" x={LEFT - 6} dy="0.35em">
            {tick}
          </text>
        </g>
      ))}
      {x.ticks(5).map((tick) => (
        <text key={tick} className="faint middle" x={x(tick)} y={bottom + 18}>
          {tick}
        </text>
      ))}
      <text className="faint middle small" x={(LEFT + width) / 2} y={bottom + 34}>
        {axis}
      </text>
      {rule !== undefined && <path className="dotted" d={`M${LEFT} ${y(rule)}H${width - 10}`} />}
      {drawn.map(({ label, tone, points }) => (
        <g key={label} className={`path tone-${tone}`}>
          <path className="cross" d={points.map(cross).join("")} />
          <path className="line" d={join(points) ?? undefined} />
          {points.map((point, i) => (
            <MarkButton
              key={point.label}
              mark={point.mark}
              label={`${label}, T = ${point.label}: ${title} ${describe(point.y, 1)}, ${axis} ${describe(point.x, 2)}`}
              onPick={onPick}
            >
              <circle className="backdrop" cx={x(point.x.value)} cy={y(point.y.value)} r={6} />
              <circle
                className="point"
                cx={x(point.x.value)}
                cy={y(point.y.value)}
                r={2.5 + (3 * i) / Math.max(1, points.length - 1)}
              />
            </MarkButton>
          ))}
        </g>
      ))}
    </>
  );
}

/** Lines through points that have an interval each way. Later points are larger, and pointing at a line singles it out. */
export function PathChart({ chart: { panels, axis }, width, title, onPick }: ChartProps<Paths>) {
  const columns = Math.max(1, Math.min(panels.length, Math.floor((width + GAP) / (NARROWEST + GAP))));
  const panelWidth = (width - GAP * (columns - 1)) / columns;
  const [{ paths }] = panels;
  const top = TEXT_ROW * ((layOutLegend(paths, width).at(-1)?.row ?? 0) + 2);
  const rowHeight = TITLE + PLOT + UNDER;
  const height = top + Math.ceil(panels.length / columns) * rowHeight;
  return (
    <svg className="drawing" width={width} height={height} viewBox={`0 0 ${width} ${height}`} aria-label={title}>
      <LineKeys lines={paths} width={width} top={12} />
      {panels.map((panel, i) => (
        <g
          key={panel.title}
          className="paths"
          transform={`translate(${(i % columns) * (panelWidth + GAP)} ${top + Math.floor(i / columns) * rowHeight})`}
        >
          <Panel {...{ panel, axis, onPick }} width={panelWidth} />
        </g>
      ))}
    </svg>
  );
}
