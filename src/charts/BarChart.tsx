import { extent, scaleLinear } from "d3";
import { FORMATS } from "../figures/format.ts";
import type { BarRow, Bars } from "../figures/spec.ts";
import { isKnown } from "../math/aggregates.ts";
import { plural } from "../util/format.ts";
import { clip, textWidth } from "./labels.ts";
import { type ChartProps, Diamond, MarkButton } from "./MarkButton.tsx";

const ROW = 24;
const TITLE = 34;
const NUMBER = 54;
const AXIS = 40;
/** Under this width a row's label stands above its bar. */
const NARROW = 620;

const fitsLeft = (x: number, label: string) => x - 8 > textWidth(label) * 0.9;

/** A label to the left of a place, or to its right where there is no room. */
function Note({ x, y, label, reported }: { x: number; y: number; label: string; reported?: boolean }) {
  const isLeft = fitsLeft(x, label);
  return (
    <text
      className={reported ? "reported" : "strong"}
      x={x + (isLeft ? -8 : 8)}
      y={y}
      dy="0.35em"
      textAnchor={isLeft ? "end" : "start"}
    >
      {label}
    </text>
  );
}

/** Rows of bars with their intervals, and the paper's values as diamonds. */
export function BarChart({ chart, width, title, onPick }: ChartProps<Bars>) {
  const { groups, axis } = chart;
  const format = FORMATS[chart.format];
  const rows = groups.flatMap((group) => group.rows);
  const labelWidth = Math.min(
    0.46 * width,
    12 + Math.max(...rows.map(({ label, name = label }) => 0.94 * textWidth(name))),
  );
  const stacked = width < NARROW && labelWidth > 90;
  // A plain name has its id in small type underneath.
  const rowHeight = stacked ? ROW + 14 : rows.some(({ name }) => name) ? ROW + 10 : ROW;
  const anyReported = rows.some((row) => row.reported !== undefined);
  const ownX = width - (anyReported ? NUMBER : 0);
  const [low = 0, high = 1] = extent([
    ...chart.domain,
    ...rows.flatMap((row) => [row.value ?? 0, ...(row.interval ?? [])]),
  ]);
  const x = scaleLinear([low, high], [stacked ? 8 : labelWidth, ownX - NUMBER - 10]);
  const ticks = x.ticks(stacked ? 4 : 5);

  function drawRow(row: BarRow, top: number) {
    const { label, name, value = Number.NaN, interval, reported, n, tone = "feature" } = row;
    const y = top + (stacked ? rowHeight - ROW / 2 : rowHeight / 2);
    const showsId = name && !stacked;
    const has = isKnown(value);
    const words = [
      has && format(value),
      has && interval && `95% interval ${interval.map(format).join(" to ")}`,
      has && n && plural(n, "prompt"),
      reported !== undefined && `the paper reports ${format(reported)}`,
    ];
    return (
      <MarkButton
        key={top}
        mark={has ? row.mark : undefined}
        label={`${name ? `${name}, ` : ""}${label}: ${words.filter(Boolean).join(", ")}`}
        onPick={onPick}
      >
        <rect className="backdrop" x={-4} y={top} width={width + 8} height={rowHeight} rx={4} />
        <text
          className={has ? undefined : reported === undefined ? "faint" : "reported"}
          y={stacked ? top + 10 : showsId ? y - 6 : y}
          dy="0.35em"
        >
          {clip(name ?? label, 1.08 * (stacked ? width : labelWidth - 6))}
        </text>
        {showsId && (
          <text className="faint small" y={y + 11}>
            {label}
          </text>
        )}
        {has && (
          <rect
            className={`bar tone-${tone}`}
            x={x(Math.min(0, value))}
            y={y - 6}
            width={Math.max(1, Math.abs(x(value) - x(0)))}
            height={12}
            rx={2}
          />
        )}
        {has && interval && (
          <path className="whisker" d={`M${x(interval[0])} ${y - 3}v6m0-3H${x(interval[1])}m0-3v6`} />
        )}
        {reported !== undefined && <Diamond x={x(reported)} y={y} />}
        <text className="number" x={ownX} y={y} dy="0.35em">
          {has && format(value)}
        </text>
        <text className="number reported" x={width} y={y} dy="0.35em">
          {reported !== undefined && format(reported)}
        </text>
      </MarkButton>
    );
  }

  let cursor = stacked && anyReported ? 12 : -6;
  const drawn = groups.map(({ title: name, rows: own, rules = [], gaps = [] }) => {
    const top = cursor + TITLE;
    const bottom = top + own.length * rowHeight;
    // A gap's label stands beside its bracket, or else under it.
    const isUnder = gaps.some(({ from, to, label }) => !fitsLeft(x(Math.min(from, to)), label));
    const noteHeight = isUnder ? 32 : 18;
    const noteY = (i: number) => bottom + 12 + noteHeight * i;
    cursor = bottom + noteHeight * (rules.length + gaps.length);
    return (
      <g key={name}>
        <text className="strong" y={top - 9}>
          {clip(name, width)}
        </text>
        {ticks.map((tick) => (
          <line key={tick} className="grid" x1={x(tick)} x2={x(tick)} y1={top} y2={bottom} />
        ))}
        {own.map((row, i) => drawRow(row, top + i * rowHeight))}
        {rules.map(({ value, label, reported }, i) => (
          <g key={label}>
            <line className="dotted" x1={x(value)} x2={x(value)} y1={top} y2={noteY(i) + 5} />
            <Note x={x(value)} y={noteY(i)} {...{ label, reported }} />
          </g>
        ))}
        {gaps.map(({ from, to, label, reported }, i) => (
          <g key={label}>
            <path className={reported ? "whisker theirs" : "whisker"} d={`M${x(from)} ${noteY(i) - 7}v7H${x(to)}v-7`} />
            {isUnder ? (
              <Note x={x(Math.max(from, to)) + 8} y={noteY(i) + 11} {...{ label, reported }} />
            ) : (
              <Note x={x(Math.min(from, to))} y={noteY(i)} {...{ label, reported }} />
            )}
          </g>
        ))}
      </g>
    );
  });

  const height = cursor + AXIS;
  return (
    <svg className="drawing" width={width} height={height} viewBox={`0 0 ${width} ${height}`} aria-label={title}>
      {anyReported && (
        <>
          <text className="number faint" x={ownX} y={19}>
            here
          </text>
          <text className="number reported" x={width} y={19}>
            paper
          </text>
        </>
      )}
      {drawn}
      {ticks.map((tick) => (
        <text key={tick} className="faint middle" x={x(tick)} y={cursor + 17}>
          {`${tick}`.replace("-", "−")}
        </text>
      ))}
      <text className="faint middle" x={(x(low) + x(high)) / 2} y={cursor + 35}>
        {axis}
      </text>
    </svg>
  );
}
