import { max, mean } from "d3";
import { memo, type PointerEvent, useMemo } from "react";
import { metricValue } from "../metrics/format-metric.ts";
import type { Metric } from "../metrics/metrics.ts";
import { plural } from "../util/format.ts";
import { shadeScale } from "./shading.ts";

interface StripProps {
  metric: Metric;
  values: number[];
  strays: boolean[];
  /** The positions that the width stands for, the same for traces side by side. */
  span: number;
  selected?: number;
  hovered?: number;
  onHover: (position?: number) => void;
  onSelect: (position: number) => void;
}

const BARS = 30;
const HEIGHT = 36;

/** A metric along a trace, over a tick for each draw from outside the plausible set. */
export const Strip = memo(({ metric, values, strays, span, selected, hovered, onHover, onSelect }: StripProps) => {
  const marks = useMemo(() => {
    const shade = shadeScale(metric);
    const bars = (sign: number) =>
      values
        .map((value, i) => (value * sign > 0 ? `M${i} ${BARS}h1v${(-BARS * shade(value)).toFixed(2)}h-1z` : ""))
        .join("");
    const typical = metricValue(metric, Number((mean(values) ?? Number.NaN).toPrecision(3)));
    const highest = metricValue(metric, max(values) ?? Number.NaN);
    const strayCount = plural(strays.filter(Boolean).length, "draw");
    return {
      positive: bars(1),
      negative: bars(-1),
      ticks: strays.map((stray, i) => (stray ? `M${i} ${BARS + 3}h1v3h-1z` : "")).join(""),
      description: `${metric.label} along ${plural(values.length, "token")}: mean ${typical}, highest ${highest}. ${strayCount} from outside the plausible set.`,
    };
  }, [metric, values, strays]);

  function positionAt({ currentTarget, clientX }: PointerEvent<SVGSVGElement>): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.max(0, Math.min(values.length - 1, Math.floor(((clientX - left) / width) * span)));
  }
  const rule = (position: number | undefined, className: string) =>
    position !== undefined && <line className={className} x1={position + 0.5} x2={position + 0.5} y2={HEIGHT} />;

  return (
    <svg
      className="strip"
      viewBox={`0 0 ${span} ${HEIGHT}`}
      preserveAspectRatio="none"
      role="img"
      aria-label={marks.description}
      onPointerMove={(event) => onHover(positionAt(event))}
      onPointerLeave={() => onHover()}
      onPointerUp={(event) => onSelect(positionAt(event))}
    >
      <line className="base" x2={values.length} y1={BARS} y2={BARS} />
      <path className="bars" d={marks.positive} />
      <path className="bars negative" d={marks.negative} />
      <path className="fill-leak" d={marks.ticks} />
      {rule(hovered, "hovered")}
      {rule(selected, "selected")}
    </svg>
  );
});
