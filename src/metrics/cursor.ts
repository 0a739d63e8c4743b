import { tokenName } from "../trace/text.ts";
import type { Trace } from "../trace/trace.ts";
import { type Lens, markOutsideDraws, metricRows } from "./inspection.ts";
import { hasTail } from "./kernel.ts";
import { METRIC } from "./metrics.ts";

/** A token among traces that stand side by side. Both numbers are indices. */
export interface Cursor {
  trace: number;
  position: number;
}

const clamp = (value: number, length: number) => Math.max(0, Math.min(length - 1, value));

/** Moves across traces and along one, and stops at the ends. */
export function moveCursor(traces: Trace[], from: Cursor, across: number, along: number): Cursor {
  const trace = clamp(from.trace + across, traces.length);
  return { trace, position: clamp(from.position + along, traces[trace].steps.length) };
}

/** The nearest draw from outside the plausible set in a direction, on through the other traces and round again. */
export function nextOutsideDraw(traces: Trace[], from: Cursor, direction: 1 | -1, lens: Lens): Cursor | undefined {
  const all = traces.flatMap((trace, index) =>
    markOutsideDraws(trace, lens).flatMap((stray, position) => (stray ? [{ trace: index, position }] : [])),
  );
  if (direction < 0) all.reverse();
  return all.find((to) => direction * (to.trace - from.trace || to.position - from.position) > 0) ?? all[0];
}

/** Where the cursor's trace comes apart, or if it is there or has no such place, the next that does. `places` is by trace. */
export function nextApart(places: (number | undefined)[], from: Cursor): Cursor | undefined {
  const all = places.flatMap((position, trace) => (position === undefined ? [] : [{ trace, position }]));
  const isAhead = (to: Cursor) => to.trace > from.trace || (to.trace === from.trace && to.position !== from.position);
  return all.find(isAhead) ?? all[0];
}

/** A plausible set that the candidate list can show whole. */
const LEGIBLE_WIDTH = 7;
/** The score halves over this many positions: the early ones are on screen, and their context still makes sense. */
const HALF_LIFE = 30;

/** The token that shows the effect best: a word drawn from outside a small plausible set that leaks a lot, before other such draws have garbled the text. */
export function tellingToken(traces: Trace[]): Cursor {
  const scope = traces.every(hasTail) ? "full" : "head";
  let best = { score: Number.NEGATIVE_INFINITY, trace: 0, position: 0 };
  traces.forEach((trace, index) => {
    const stray = markOutsideDraws(trace, { scope, alpha: 90 });
    let earlierStrays = 0;
    metricRows(trace, scope).forEach((row, position) => {
      const width = row[METRIC.n90_p.index];
      const isWord = /^ \p{L}{3}/u.test(tokenName(trace.steps[position].bytes));
      const merits = [stray[position], stray[position], width <= LEGIBLE_WIDTH, width > 1, isWord, isWord];
      const score =
        row[METRIC.leakage90.index] * 2 ** (merits.filter(Boolean).length - position / HALF_LIFE - earlierStrays / 2);
      if (stray[position]) earlierStrays++;
      if (score > best.score) best = { score, trace: index, position };
    });
  });
  return { trace: best.trace, position: best.position };
}
