// Every model's half-life and leakage against temperature.
import { greatest, least } from "d3-array";
import { measureSurvival } from "../analysis/outcomes.ts";
import { isKnown } from "../math/aggregates.ts";
import { HELD_FOR } from "../metrics/apart.ts";
import { DIAGNOSTIC } from "../metrics/diagnostics.ts";
import { plural } from "../util/format.ts";
import { lineChart, markCondition } from "./chart-data.ts";
import type { FigureInput, NamedStudy } from "./context.ts";
import { allTemperatures, meansPanel, placePoints } from "./multi-study.ts";
import type { FigureSpec, Line, LinePanel, Point } from "./spec.ts";
import { describeSweeps, hasTail, onlySweeps } from "./sweep.ts";

function listHalfLives({ analysis }: NamedStudy): Point[] {
  return analysis.axis.conditions.map((condition, t) => {
    const { curve, halfLife } = measureSurvival(analysis, condition);
    const { interval } = halfLife;
    // An interval that is open above is drawn as far as the texts can show.
    return {
      ...halfLife,
      interval: interval && isKnown(halfLife.value) ? [interval[0], Math.min(interval[1], curve.length)] : null,
      mark: { of: { value: HELD_FOR.id }, ...markCondition(analysis, t) },
    };
  });
}

/** Compares the models at the lowest temperature where all have a half-life. */
function stateFinding(at: number[], lines: Line[]): string {
  const place = at.findIndex((_, i) => lines.every(({ points }) => isKnown(points[i].value)));
  const read = ({ points }: Line) => points[place]?.value;
  const [longest, shortest] = [greatest(lines, read), least(lines, read)];
  if (!longest || !shortest) return "These sweeps share no temperature at which half of the texts come apart";
  const describe = (line: Line) => `${plural(read(line), "token")} for ${line.label}`;
  if (read(longest) === read(shortest))
    return `At T = ${at[place]}, the half-life is ${plural(read(longest), "token")}`;
  return `At T = ${at[place]}, the half-life runs from ${describe(shortest)} to ${describe(longest)}`;
}

export function byModel({ others }: FigureInput): FigureSpec {
  const sweeps = onlySweeps(others);
  const studies = sweeps.filter(hasTail);
  const { lacks, ...source } = describeSweeps(sweeps);
  const at = allTemperatures(studies);
  const lines = studies.map((study) => ({
    label: study.label,
    tone: study.tone,
    points: placePoints(study, at, listHalfLives(study)),
  }));
  const halfLives: LinePanel = { title: "Half-life, in tokens", x: at.map(String), at, format: "count", lines };
  const leakage = meansPanel(studies, DIAGNOSTIC.leakage.id, DIAGNOSTIC.leakage.name, true);
  const tailless = sweeps.filter((study) => !hasTail(study));
  return {
    ...source,
    title: stateFinding(at, lines),
    caption:
      "The half-life is the number of tokens by which half of the texts have come apart. A line starts where that happens within the texts’ length. Bands are 95% intervals. A model without a chat template is held to a higher threshold, which its texts take longer to reach, so compare its half-life with care. Tokenizers differ too.",
    chart: studies.length > 0 ? lineChart(2, [halfLives, leakage]) : undefined,
    lacks: [...lacks, ...tailless.map(({ label }) => `${label} is left out, since it has no tail.`)],
  };
}
