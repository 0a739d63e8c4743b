// Where the panels of a line chart go, and their labels and points.
import { groups, max, min, pairs, sum } from "d3";
import type { LineKey, LinePanel, Lines } from "../figures/spec.ts";
import { clip, textWidth, wrap } from "./labels.ts";

/** Room for the vertical axis, and for the values at the lines' ends. */
export const LEFT = 44;
export const RIGHT = 50;
export const TEXT_ROW = 16;
const GAP = 26;
/** Room for one value in the row under a lone line, and the widest that a panel grows to have that row. */
const VALUE = 40;
const MOST_TABULATED = 480;
/** The least and the most room that a point takes. */
const POINT_ROOM = [4.5, 8];

/** Points that stand side by side take no more than so many steps of the axis, or they would seem to belong to the next. */
const MOST_SPREAD = 1.5;

export function fitPoint(step: number, lines: number): number {
  const least = Math.min(POINT_ROOM[0], (MOST_SPREAD * step) / lines);
  return Math.max(least, Math.min(POINT_ROOM[1], step / (lines + 1)));
}

/** How many of the panel's narrowest steps its axis is long. */
function countSteps({ x, at }: LinePanel): number {
  return at && at.length > 1 ? (at[at.length - 1] - at[0]) / (min(pairs(at, (a, b) => b - a)) ?? 1) : x.length - 1;
}

const labelRoom = ({ x }: LinePanel) => (max(x, textWidth) ?? 0) + 4;
const tabulatedWidth = (panel: LinePanel) => LEFT + Math.max(VALUE, labelRoom(panel)) * (countSteps(panel) + 1);

/** A lone line has its values in a row under the axis, where no line can cross them. */
export const isTabulated = (panel: LinePanel, width: number) =>
  panel.lines.length === 1 && !panel.steps && tabulatedWidth(panel) <= Math.min(width, MOST_TABULATED);

/** The width at which every place has its label, if need be in two rows, and room for its points. */
function findNeededWidth(panel: LinePanel, available: number): number {
  if (panel.steps) return 0;
  if (isTabulated(panel, available)) return tabulatedWidth(panel);
  const step = Math.max(labelRoom(panel) / 2, POINT_ROOM[0] * (panel.lines.length + 1));
  return LEFT + RIGHT + step * (countSteps(panel) + 0.5);
}

/** The row, 0 or 1, of each label along the axis. Only where neither has room is one left out. */
export function staggerLabels(panel: LinePanel, x: (place: number) => number): Map<number, number> {
  const ends = panel.steps ? [-Infinity] : [-Infinity, -Infinity];
  const rows = new Map<number, number>();
  for (const place of panel.steps?.ticks ?? panel.x.keys()) {
    const row = ends.findIndex((end) => x(place) - end >= labelRoom(panel) - 1);
    if (row < 0) continue;
    ends[row] = x(place);
    rows.set(place, row);
  }
  return rows;
}

/** For the points at one place, given their heights: how many steps each moves aside, so that none lies under another. */
export function spreadPoints(heights: number[], room: number): number[] {
  const order = [...heights.keys()].filter((i) => !Number.isNaN(heights[i])).sort((a, b) => heights[a] - heights[b]);
  let cluster = 0;
  const clusters = groups(order, (i, rank) => (heights[i] - heights[order[rank - 1]] >= room ? ++cluster : cluster));
  const shifts = heights.map(() => 0);
  for (const [, members] of clusters) {
    for (const [rank, i] of members.sort((a, b) => a - b).entries()) shifts[i] = rank - (members.length - 1) / 2;
  }
  return shifts;
}

/** Where each line's key goes, wrapping at the panel's width. */
export function layOutLegend(lines: LineKey[], width: number) {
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

export const wrapTitle = ({ title, name = title }: LinePanel, width: number) =>
  wrap(name, width * 0.92).map((line) => clip(line.trim(), width + GAP));

/** The rows of text above a panel's legend. */
export const countTitleRows = (panel: LinePanel, width: number) =>
  wrapTitle(panel, width).length + (panel.name ? 1 : 0);

/** Each panel's box. The wider a panel is, the taller it is drawn. */
export function layOutPanels({ panels, columns: most }: Lines, width: number) {
  const needed = max(panels, (panel) => (panel.wide ? 0 : findNeededWidth(panel, width))) ?? 0;
  const least = Math.max(needed, most > 3 ? 150 : 270);
  const columns = Math.max(1, Math.min(most, Math.floor((width + GAP) / (least + GAP))));
  const rows: LinePanel[][] = [];
  for (const panel of panels) {
    const last = rows.at(-1);
    if (last && last.length < columns && !last[0].wide && !panel.wide) last.push(panel);
    else rows.push([panel]);
  }
  const shapes = rows.map((row) => {
    const own = row[0].wide ? width : (width - GAP * (columns - 1)) / columns;
    const countRows = (panel: LinePanel) =>
      countTitleRows(panel, own) + (layOutLegend(panel.keys ?? panel.lines, own).at(-1)?.row ?? -1) + 1;
    const top = 20 + TEXT_ROW * (max(row, countRows) ?? 0);
    const isCompact = row.every((panel) => isTabulated(panel, own));
    const bottom = top + Math.round(Math.min(isCompact ? 150 : 300, Math.max(70, (most > 3 ? 0.4 : 0.55) * own)));
    const hasPaper = row.some(({ reported }) => reported?.some((value) => value !== undefined));
    return { width: own, top, bottom, height: bottom + (isCompact ? 58 : 66) + (hasPaper ? TEXT_ROW : 0) };
  });
  const findTop = (row: number) => sum(shapes.slice(0, row), ({ height }) => height);
  const boxes = rows.flatMap((row, r) =>
    row.map((panel, c) => ({ panel, ...shapes[r], x: c * (shapes[r].width + GAP), y: findTop(r) })),
  );
  return { boxes, height: findTop(rows.length) - 14 };
}
