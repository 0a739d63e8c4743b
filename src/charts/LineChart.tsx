import { area, line as linePath, scaleLinear, scalePoint } from "d3";
import { FORMATS } from "../figures/format.ts";
import type { LinePanel, Lines, Mark, Point } from "../figures/spec.ts";
import { isKnown } from "../math/aggregates.ts";
import { plural } from "../util/format.ts";
import { clip, textWidth } from "./labels.ts";
import { dodge, verticalAxis } from "./line-axis.ts";
import { type ChartProps, Diamond, MarkButton } from "./MarkButton.tsx";
import { StepLines } from "./StepLines.tsx";

const GAP = 24;
const LEFT = 48;
const LEGEND_ROW = 17;
const UNDER = 58;

/** Where each line's key goes, wrapping at the panel's width. */
function layOutLegend({ lines }: LinePanel, width: number) {
  let [x, row] = [0, 0];
  return lines
    .filter(({ label }) => label)
    .map(({ label, tone, dashed }) => {
      const text = clip(label, width - 16);
      // Capitals, as in a model's name, are wider than the average letter.
      const room = 0.92 * textWidth(text) + 2.5 * text.replace(/[^A-Z\d]/g, "").length + 26;
      if (x > 0 && x + room - 12 > width) [x, row] = [0, row + 1];
      x += room;
      return { text, tone: dashed ? `${tone} dashed` : tone, x: x - room, row };
    });
}

interface PanelProps {
  panel: LinePanel;
  axis: string;
  width: number;
  top: number;
  bottom: number;
  onPick: (mark: Mark) => void;
}

function Panel({ panel, axis, width, top, bottom, onPick }: PanelProps) {
  const { title, steps, reported = [] } = panel;
  /** Those that are drawn point by point. */
  const lines = steps ? [] : panel.lines;
  const format = FORMATS[panel.format];
  const { y, ticks, symlog } = verticalAxis(panel, bottom, top);
  const lone = lines.length === 1 && panel.x.length <= 4;
  const right = width - (lone || steps ? 4 : 50);
  const place = scalePoint([...panel.x.keys()], [LEFT, right]).padding(lone ? 0.45 : 0.25);
  const { at } = panel;
  const byValue = at && scaleLinear([at[0], at[at.length - 1]], [place(0) ?? 0, place(at.length - 1) ?? 0]);
  const x = (i: number) => (at && byValue ? byValue(at[i]) : (place(i) ?? 0));
  const room = Math.max(...panel.x.map(textWidth)) + (at ? 5 : 2);
  const labelled = [0];
  for (const i of steps?.ticks ?? panel.x.keys()) if (x(i) - x(labelled[labelled.length - 1]) >= room) labelled.push(i);
  const dense = at !== undefined && at.length > 4;
  // Lines stand a little apart, so that points with one value can each be seen and chosen.
  const shift = (line: number) =>
    dense ? 0 : (line - (lines.length - 1) / 2) * Math.min(8, place.step() / (2 * lines.length));
  const known = (line: number) =>
    lines[line].points.flatMap((point, i) => (isKnown(point.value) ? [{ ...point, x: x(i) + shift(line) }] : []));
  type Placed = Point & { x: number };
  const end = (side: 0 | 1) => (point: Placed) => y(point.interval?.[side] ?? point.value);
  const path = linePath<Placed>(
    (point) => point.x,
    (point) => y(point.value),
  );
  const band = area<Placed>((point) => point.x, end(0), end(1));
  /** Whether a lone line's label would run into the one before it. */
  const crowded = (i: number) => {
    const [before, own] = [lines[0].points[i - 1]?.value ?? Number.NaN, lines[0].points[i].value];
    return (
      i % 2 === 1 && Math.abs(y(before) - y(own)) < 12 && textWidth(format(before) + format(own)) / 2 > place.step()
    );
  };
  const ends = lines
    .map(({ points, tone }) => ({ tone, value: points.at(-1)?.value ?? Number.NaN }))
    .filter(({ value }) => isKnown(value));
  const endY = dodge(
    ends.map(({ value }) => y(value)),
    13,
    bottom,
  );

  return (
    <>
      <text className="strong" y={13}>
        {clip(title, width + GAP / 2)}
      </text>
      {layOutLegend(panel, width).map((key) => (
        <g key={key.text} className={`tone-${key.tone}`} transform={`translate(${key.x} ${31 + key.row * LEGEND_ROW})`}>
          <circle className="point" cx={4} cy={-4} r={4} />
          <text x={12}>{key.text}</text>
        </g>
      ))}
      {symlog && (
        <text className="faint small" transform={`translate(6 ${(top + bottom) / 2}) rotate(-90)`} textAnchor="middle">
          symlog
        </text>
      )}
      {ticks.map((tick) => (
        <g key={tick} transform={`translate(0 ${y(tick)})`}>
          <line className="grid" x1={LEFT} x2={right} />
          <text className="number faint small" x={LEFT - 5} dy="0.35em">
            {format(tick)}
          </text>
        </g>
      ))}
      {panel.x.map(
        (label, i) =>
          labelled.includes(i) && (
            <text key={label} className="faint middle" x={x(i)} y={bottom + 18}>
              {label}
            </text>
          ),
      )}
      {byValue &&
        panel.rules?.map(({ at, tone }) => (
          <path key={tone} className={`rule tone-${tone}`} d={`M${byValue(at)} ${top}V${bottom}`} />
        ))}
      <text className="faint middle small" x={(LEFT + right) / 2} y={bottom + 33}>
        {axis}
      </text>
      {reported.some((value) => value !== undefined) && (
        <text className="reported small" y={bottom + 47}>
          paper
        </text>
      )}
      {reported.map(
        (value, i) =>
          value !== undefined && (
            <MarkButton
              key={panel.x[i]}
              label={`${title} at ${panel.x[i]}: the paper reports ${format(value)}`}
              onPick={onPick}
            >
              <Diamond x={x(i) + (dense ? 0 : lone ? 11 : shift(-1) - 6)} y={y(value)} />
              <text className="reported middle small" x={x(i)} y={bottom + 47}>
                {format(value)}
              </text>
            </MarkButton>
          ),
      )}
      {lines.map(
        ({ label, tone, points }, line) =>
          points.some((point) => point.interval) && (
            <path key={label} className={`band tone-${tone}`} d={band(known(line)) ?? undefined} />
          ),
      )}
      {lines.map(({ label, tone, dashed, points }, line) => (
        <g key={label} className={dashed ? `tone-${tone} dashed` : `tone-${tone}`}>
          <path className="line" d={path(known(line)) ?? undefined} />
          {points.map(
            ({ value, interval, n, mark }, i) =>
              isKnown(value) && (
                <MarkButton
                  key={panel.x[i]}
                  mark={mark}
                  label={`${label || title}, ${axis} ${panel.x[i]}: ${format(value)}${interval ? `, 95% interval ${interval.map(format).join(" to ")}` : ""}, from ${plural(n ?? 0, "prompt")}`}
                  onPick={onPick}
                >
                  <circle className="backdrop" cx={x(i) + shift(line)} cy={y(value)} r={lone ? 12 : 6} />
                  <circle className="point" cx={x(i) + shift(line)} cy={y(value)} r={dense ? 2.8 : 4} />
                  {lone && (
                    <text className="middle haloed" x={x(i)} y={y(value) - (crowded(i) ? 22 : 9)}>
                      {format(value)}
                    </text>
                  )}
                </MarkButton>
              ),
          )}
        </g>
      ))}
      {steps && <StepLines {...{ title, x, y, onPick }} lines={panel.lines} />}
      {!lone &&
        ends.map(({ tone, value }, i) => (
          <text
            key={endY[i]}
            className={`end tone-${tone}`}
            x={x(panel.x.length - 1) + shift(lines.length) + 4}
            y={endY[i]}
            dy="0.35em"
          >
            {format(value)}
          </text>
        ))}
    </>
  );
}

/** Small panels of lines, with their intervals as bands and the paper's values as diamonds. */
export function LineChart({ chart, width, title, onPick }: ChartProps<Lines>) {
  const { panels, axis } = chart;
  const small = chart.columns > 3;
  const columns = Math.max(1, Math.min(chart.columns, Math.floor((width + GAP) / ((small ? 150 : 270) + GAP))));
  const panelWidth = (width - GAP * (columns - 1)) / columns;
  const legendRows = Math.max(...panels.map((panel) => (layOutLegend(panel, panelWidth).at(-1)?.row ?? -1) + 1));
  const top = 44 + legendRows * LEGEND_ROW;
  const bottom = top + (small ? 100 : 170);
  const rowHeight = bottom + UNDER + 8;
  const height = Math.ceil(panels.length / columns) * rowHeight - 14;
  return (
    <svg className="drawing" width={width} height={height} viewBox={`0 0 ${width} ${height}`} aria-label={title}>
      {panels.map((panel, i) => (
        <g
          key={panel.title}
          transform={`translate(${(i % columns) * (panelWidth + GAP)} ${Math.floor(i / columns) * rowHeight})`}
        >
          <Panel panel={panel} axis={axis} width={panelWidth} top={top} bottom={bottom} onPick={onPick} />
        </g>
      ))}
    </svg>
  );
}
