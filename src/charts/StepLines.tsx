import { curveStepAfter, line as linePath } from "d3";
import type { Line, Mark, Point } from "../figures/spec.ts";
import { isKnown } from "../math/aggregates.ts";
import { plural } from "../util/format.ts";
import { MarkButton } from "./MarkButton.tsx";

interface StepLinesProps {
  title: string;
  lines: Line[];
  /** The pixels of a position and of a share. */
  x(position: number): number;
  y(share: number): number;
  onPick: (mark: Mark) => void;
}

/** Survival curves, each with a dot where it falls through a half. */
export function StepLines({ title, lines, x, y, onPick }: StepLinesProps) {
  const path = linePath<Point>(
    (_, position) => x(position),
    ({ value }) => y(value),
  )
    .defined(({ value }) => isKnown(value))
    .curve(curveStepAfter);
  const curves = lines.map(({ label, tone, points }) => (
    <path key={label} className={`line tone-${tone}`} d={`M${x(0)} ${y(1)}${path(points)?.replace("M", "L")}`} />
  ));
  const dots = lines.map(
    ({ label, tone, halfLife }) =>
      halfLife && (
        <MarkButton
          key={label}
          mark={halfLife.mark}
          label={`${title}, ${label}: a half-life of ${plural(halfLife.value, "token")}, from ${plural(halfLife.n ?? 0, "prompt")}`}
          onPick={onPick}
        >
          <circle className="backdrop" cx={x(halfLife.value)} cy={y(0.5)} r={6} />
          <circle className={`point tone-${tone}`} cx={x(halfLife.value)} cy={y(0.5)} r={4} />
        </MarkButton>
      ),
  );
  return (
    <>
      {curves}
      {dots}
    </>
  );
}
