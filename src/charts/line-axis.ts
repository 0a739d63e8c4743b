import { range, scaleLinear, scaleSymlog } from "d3";
import type { LinePanel } from "../figures/spec.ts";
import { isKnown } from "../math/aggregates.ts";

/** Values whose magnitudes differ by more than this factor get a symlog axis. */
const DECADES = 30;
/** No more than this many decades are spread out; anything smaller sits near 0. */
const MOST_DECADES = 5;

/** A panel's vertical axis, fitted to its values and the paper's. */
export function verticalAxis(panel: LinePanel, bottom: number, top: number) {
  const values = [
    ...panel.lines.flatMap((line) => line.points.flatMap((point) => [point.value, ...(point.interval ?? [])])),
    ...(panel.reported ?? []),
  ]
    .filter((value) => value !== undefined)
    .filter(isKnown);
  const sizes = values.map(Math.abs).filter((size) => size > 0);
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  if (panel.domain || panel.shares || !(most / least > DECADES)) {
    // Values that all lie far from 0, such as shares near 1, would look flat on an axis from there.
    const start = low === 0 && !panel.shares && least > 0.7 * most && least < most && !values.includes(0) ? least : low;
    const y = scaleLinear(panel.domain ?? [start, high > low ? high : 1], [bottom, top]).nice(3);
    return { y, ticks: y.ticks(3), symlog: false };
  }
  const last = Math.floor(Math.log10(most));
  const first = Math.max(Math.floor(Math.log10(least)), last - MOST_DECADES);
  const y = scaleSymlog([low, high], [bottom, top]).constant(10 ** first);
  const powers = range(last, first - 1, -1).flatMap((power) => [Number(`1e${power}`), Number(`-1e${power}`)]);
  const ticks = [0];
  for (const tick of powers) {
    if (tick >= low && tick <= high && ticks.every((other) => Math.abs(y(other) - y(tick)) > 20)) ticks.push(tick);
  }
  return { y, ticks, symlog: true };
}

/** Moves labels down, or failing that up, until they are `gap` apart and none is past `limit`. */
export function dodge(positions: number[], gap: number, limit: number): number[] {
  const order = [...positions.keys()].sort((a, b) => positions[a] - positions[b]);
  const placed = [...positions];
  order.forEach((index, i) => {
    const floor = i ? placed[order[i - 1]] + gap : Number.NEGATIVE_INFINITY;
    placed[index] = Math.min(limit - gap * (order.length - 1 - i), Math.max(positions[index], floor));
  });
  return placed;
}
