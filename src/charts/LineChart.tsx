import { area, line as linePath, max, min, pairs, scaleLinear, scalePoint } from "d3";
import { FORMATS } from "../figures/format.ts";
import type { LinePanel, Lines, Mark, Point } from "../figures/spec.ts";
import { isKnown } from "../math/aggregates.ts";
import { plural } from "../util/format.ts";
import { LineKeys } from "./LineKeys.tsx";
import { clip } from "./labels.ts";
import { dodge, verticalAxis } from "./line-axis.ts";
import {
  countTitleRows,
  fitPoint,
  isTabulated,
  LEFT,
  layOutPanels,
  RIGHT,
  spreadPoints,
  staggerLabels,
  TEXT_ROW,
  wrapTitle,
} from "./line-layout.ts";
import { type ChartProps, Diamond, MarkButton } from "./MarkButton.tsx";
import { StepLines } from "./StepLines.tsx";

/** In a narrower step than this, small values lose their third digit. */
const ROOMY = 52;
const shorten = (value: number) => (Math.abs(value) < 0.1 ? Number(value.toPrecision(2)) : value);

function PanelHeading({ panel, width }: { panel: LinePanel; width: number }) {
  const rows = countTitleRows(panel, width);
  return (
    <>
      {wrapTitle(panel, width).map((line, row) => (
        <text key={line} className="strong" y={13 + row * TEXT_ROW}>
          {line}
        </text>
      ))}
      {panel.name && (
        <text className="faint small" y={rows * TEXT_ROW - 4}>
          {clip(panel.title, width * 1.3)}
        </text>
      )}
      <LineKeys lines={panel.keys ?? panel.lines} width={width} top={16 + rows * TEXT_ROW} />
    </>
  );
}

interface ValueRowProps {
  name: string;
  texts: (string | undefined)[];
  x(place: number): number;
  y: number;
  className?: string;
}

/** A named row of texts under the axis, one at each place. */
function ValueRow({ name, texts, x, y, className = "" }: ValueRowProps) {
  return (
    <g transform={`translate(0 ${y})`}>
      <text className={`number faint small ${className}`} x={LEFT - 7}>
        {name}
      </text>
      {[...texts.entries()].map(([place, text]) => (
        <text key={place} className={`middle small ${className}`} x={x(place)}>
          {text}
        </text>
      ))}
    </g>
  );
}

interface PanelProps {
  panel: LinePanel;
  axis: string;
  width: number;
  top: number;
  bottom: number;
  onPick: (mark: Mark) => void;
}

type Placed = Point & { place: number; x: number };

function Panel({ panel, axis, width, top, bottom, onPick }: PanelProps) {
  const { title, name, steps, at, reported = [] } = panel;
  /** Those that are drawn point by point. */
  const lines = steps ? [] : panel.lines;
  const format = FORMATS[panel.format];
  const { y, ticks, symlog } = verticalAxis(panel, bottom, top);
  const tabulated = isTabulated(panel, width);
  const right = width - (tabulated ? 0 : steps ? 10 : RIGHT);
  const evenly = scalePoint([...panel.x.keys()], [LEFT, right]).padding(tabulated ? 0.5 : 0.25);
  const byValue = at && scaleLinear([at[0], at[at.length - 1]], [evenly(0) ?? 0, evenly(at.length - 1) ?? 0]);
  const x = (place: number) => (at && byValue ? byValue(at[place]) : (evenly(place) ?? 0));

  const narrowest = min(pairs([...panel.x.keys()], (a, b) => x(b) - x(a))) ?? right - LEFT;
  const aside = fitPoint(narrowest, lines.length);
  const shifts = panel.x.map((_, place) =>
    spreadPoints(
      lines.map(({ points }) => y(points[place]?.value) ?? Number.NaN),
      aside,
    ),
  );
  const placed = lines.map(({ points }, line) =>
    points.flatMap((point, place) =>
      isKnown(point.value) ? { ...point, place, x: x(place) + aside * shifts[place][line] } : [],
    ),
  );
  const end = (side: 0 | 1) => (point: Placed) => y(point.interval?.[side] ?? point.value);
  // Along a scale, a line keeps its true course, and only its points step aside.
  const along = (point: Placed) => (at ? x(point.place) : point.x);
  const path = linePath<Placed>(along, (point) => y(point.value));
  const band = area<Placed>(along, end(0), end(1));
  const ends = (tabulated ? [] : lines)
    .map(({ points, tone }) => ({ tone, value: points.at(-1)?.value ?? Number.NaN }))
    .filter(({ value }) => isKnown(value));
  const endX = x(panel.x.length - 1) + aside * (max(shifts.at(-1) ?? []) ?? 0) + 9;
  const endY = dodge(
    ends.map(({ value }) => y(value)),
    13,
    bottom,
  );
  const labelRows = staggerLabels(panel, x);
  const under = bottom + 18 + 13 * (max(labelRows.values()) ?? 0);
  const describe = (label: string, { value, interval, n, place }: Placed) =>
    `${label || [name, title].filter(Boolean).join(", ")}, ${axis} ${panel.x[place]}: ${format(value)}${interval ? `, 95% interval ${interval.map(format).join(" to ")}` : ""}, from ${plural(n ?? 0, "prompt")}`;
  const toneClass = ({ tone, dashed }: (typeof lines)[number]) => (dashed ? `tone-${tone} dashed` : `tone-${tone}`);

  return (
    <>
      <PanelHeading panel={panel} width={width} />
      {symlog && (
        <text className="faint small" y={top - 7}>
          log scale
        </text>
      )}
      {ticks.map((tick) => (
        <g key={tick} transform={`translate(0 ${y(tick)})`}>
          <line className="grid" x1={LEFT} x2={ends.length > 0 ? endX - 5 : right} />
          <text className="number faint small" x={LEFT - 7} dy="0.35em">
            {format(tick)}
          </text>
        </g>
      ))}
      {[...labelRows].map(([place, row]) => (
        <text key={place} className="faint middle small" x={x(place)} y={bottom + 18 + 13 * row}>
          {panel.x[place]}
        </text>
      ))}
      {tabulated ? (
        <>
          <ValueRow name={axis.startsWith("temperature") ? "T" : "at"} texts={[]} x={x} y={bottom + 18} />
          <ValueRow
            name="here"
            texts={lines[0].points.map(({ value }) => format(narrowest < ROOMY ? shorten(value) : value))}
            x={x}
            y={under + TEXT_ROW}
          />
        </>
      ) : (
        <text className="faint middle small" x={(LEFT + right) / 2} y={under + TEXT_ROW}>
          {axis}
        </text>
      )}
      {reported.some((value) => value !== undefined) && (
        <ValueRow
          name="paper"
          className="reported"
          texts={reported.map((value) => (value === undefined ? undefined : format(value)))}
          x={x}
          y={under + 2 * TEXT_ROW}
        />
      )}
      {byValue &&
        panel.rules?.map(({ at, tone }) => (
          <path key={tone} className={`rule tone-${tone}`} d={`M${byValue(at)} ${top}V${bottom}`} />
        ))}
      {lines.map((line, i) => (
        <g key={line.label} className={toneClass(line)}>
          {line.points.some((point) => point.interval) && <path className="band" d={band(placed[i]) ?? undefined} />}
          <path className="line" d={path(placed[i]) ?? undefined} />
        </g>
      ))}
      {reported.map(
        (value, place) =>
          value !== undefined && (
            <MarkButton
              key={panel.x[place]}
              label={`${title} at ${panel.x[place]}: the paper reports ${format(value)}`}
              onPick={onPick}
            >
              <Diamond x={x(place) + aside * (min(shifts[place]) ?? 0) - 11} y={y(value)} />
            </MarkButton>
          ),
      )}
      {/* Last, so that no line lies over a point. */}
      {lines.map((line, i) => (
        <g key={line.label} className={toneClass(line)}>
          {placed[i].map((point) => (
            <MarkButton key={point.place} mark={point.mark} label={describe(line.label, point)} onPick={onPick}>
              <circle
                className="backdrop"
                cx={point.x}
                cy={y(point.value)}
                r={lines.length > 1 ? 0.6 * aside : Math.min(12, narrowest / 2)}
              />
              <circle className="point" cx={point.x} cy={y(point.value)} r={0.45 * aside} />
            </MarkButton>
          ))}
        </g>
      ))}
      {steps && <StepLines {...{ title, x, y, onPick }} lines={panel.lines} />}
      {ends.map(({ tone, value }, i) => (
        <text key={endY[i]} className={`end tone-${tone}`} x={endX} y={endY[i]} dy="0.35em">
          {format(value)}
        </text>
      ))}
    </>
  );
}

/** Panels of lines, with their intervals as bands and the paper's values as diamonds. */
export function LineChart({ chart, width, title, onPick }: ChartProps<Lines>) {
  const { boxes, height } = layOutPanels(chart, width);
  return (
    <svg className="drawing" width={width} height={height} viewBox={`0 0 ${width} ${height}`} aria-label={title}>
      {boxes.map(({ x, y, ...box }) => (
        <g key={box.panel.title} transform={`translate(${x} ${y})`}>
          <Panel {...box} axis={chart.axis} onPick={onPick} />
        </g>
      ))}
    </svg>
  );
}
