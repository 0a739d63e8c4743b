// A figure as plain data. The page draws it, and the exports are made from the same object.
import * as z from "zod/mini";
import { seriesSchema } from "../analysis/analysis.ts";
import type { Scorecard } from "../analysis/scorecard.ts";
import type { Interval } from "../math/bootstrap.ts";
import type { Format } from "./format.ts";

const placeSchema = z.union([z.number(), z.string()]);

/** What a mark stands for, which is enough to list the prompts behind it. */
export const markSchema = z.object({
  of: seriesSchema,
  against: z.optional(seriesSchema),
  /** Its condition: by temperature, or where that does not tell the compared ones apart, by id. */
  temperature: z.optional(z.number()),
  condition: z.optional(z.string()),
  /** Only the prompts whose own ρ rounds to this, at one decimal. */
  rho: z.optional(z.number()),
  /** Only the held-out prompts where the raters prefer one of these two conditions. */
  pair: z.optional(z.tuple([placeSchema, placeSchema])),
  /** Its study, in a figure of several. */
  study: z.optional(z.string()),
  /** Opens so many samples side by side in Explore, in place of the list of prompts. `condition` is then a short id. */
  samples: z.optional(z.int()),
  /** The prompt that those samples answer. */
  prompt: z.optional(z.string()),
});
export type Mark = z.infer<typeof markSchema>;

/** For many temperatures, from the coolest to the hottest. */
export const HEAT_TONES = ["cool", "heat-2", "heat-3", "heat-4", "heat-5", "heat-6", "heat-7", "hot"] as const;

/** Named by role; the stylesheet has the colours. */
export type Tone = "feature" | "baseline" | "control" | "p" | "leak" | "warm" | "moss" | (typeof HEAT_TONES)[number];

/** NaN where the study gives no value. */
export interface Point {
  value: number;
  interval?: Interval | null;
  n?: number;
  mark?: Mark;
}

export interface BarRow extends Partial<Point> {
  label: string;
  /** Where the label is an id: the plain name that is shown before it. */
  name?: string;
  tone?: Tone;
  reported?: number;
}

export interface BarGroup {
  title: string;
  rows: BarRow[];
  /** Dotted lines through the group: at its mean, unless `series` names something else. */
  rules?: { value: number; label: string; series?: string; reported?: boolean }[];
  /** A distance that is marked under the group. */
  gaps?: { from: number; to: number; label: string; reported?: boolean }[];
}

export interface Bars {
  kind: "bars";
  axis: string;
  format: Format;
  /** The axis covers at least this. */
  domain: Interval;
  groups: BarGroup[];
}

export interface LineKey {
  label: string;
  tone: Tone;
  dashed?: boolean;
}

export interface Line extends LineKey {
  points: Point[];
  /** Of a survival curve: the position where it falls to a half. */
  halfLife?: Point;
}

export interface LinePanel {
  title: string;
  /** Where the title is an id: the plain name that is shown before it. */
  name?: string;
  /** Whether it has a row to itself. */
  wide?: boolean;
  /** Labels of places, which are evenly spaced unless `at` gives their values. */
  x: string[];
  at?: number[];
  /** Dotted lines up the panel, at values of `at`. */
  rules?: { at: number; tone: Tone }[];
  /** The lines are survival curves, with a point for each position from 0. Only the `ticks` are labelled and printed. */
  steps?: { ticks: number[] };
  lines: Line[];
  /** The legend, where it is not a key for each line. */
  keys?: LineKey[];
  reported?: (number | undefined)[];
  format: Format;
  /** From bottom to top. Without it, the axis is fitted, and is symlog where the values span decades. */
  domain?: Interval;
  /** The values are shares, so a fitted axis is linear from 0. */
  shares?: boolean;
}

export interface Lines {
  kind: "lines";
  axis: string;
  /** Panels side by side, where there is room. */
  columns: number;
  panels: LinePanel[];
}

export interface PathPoint {
  label: string;
  x: Point;
  y: Point;
  mark?: Mark;
}

export interface PathPanel {
  /** What its vertical axis measures. */
  title: string;
  /** A dotted line across the panel, at this height. */
  rule?: number;
  paths: { label: string; tone: Tone; points: PathPoint[] }[];
}

/** One measure against another, with a point for each temperature. Every panel has the same paths. */
export interface Paths {
  kind: "paths";
  axis: string;
  panels: PathPanel[];
}

export interface Cell {
  text: string;
  /** Where the text is an id: the plain name that is shown before it. */
  name?: string;
  /** Smaller text after it, such as an interval. */
  aside?: string;
  /** For sorting and export. */
  value?: number | null;
  interval?: Interval | null;
  mark?: Mark;
  /** From 0 to 1. A table with shades is drawn as a map. */
  shade?: number;
}

export interface Table {
  kind: "table";
  /** `key` names a column in a link. */
  columns: { label: string; key?: string; group?: string; reported?: boolean; title?: string }[];
  rows: Cell[][];
}

export type Chart = Bars | Lines | Paths | Table;

/** The texts of one condition, in the picture of the whole study. */
export interface TextPanel {
  name: string;
  /** From the top, by the ids of their prompts and traces. */
  texts: { prompt: string; trace: string; positions: number }[];
  /** How many have the tail that it takes to tell, and how many of those come apart. */
  known: number;
  cameApart: number;
}

export interface FigureSpec {
  /** The heading. It states the finding, in words that are true of whatever study is loaded. */
  title: string;
  caption: string;
  /** Absent where neither the study nor the paper gives anything to draw. */
  chart?: Chart;
  /** In place of a chart, for the two figures that have a card of their own. */
  scorecard?: Scorecard;
  texts?: TextPanel[];
  /** Sentences with this study's numbers, and with the paper's. */
  notes?: string[];
  reported?: string[];
  /** What the study would need for the rest. */
  lacks?: string[];
  /** What it was computed in, where that is not the page's scope. */
  scope?: string;
  /** What it was computed from, where that is not just the open study. */
  source?: string;
  /** Whether it must be read with the study's own account of its raters. */
  aboutRaters?: boolean;
  /** The pairs of conditions that a reader may choose between. */
  pairs?: { key: string; label: string }[];
  /** Whether to invite the reader to rate. */
  wantsPeople?: boolean;
}
