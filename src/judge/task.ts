// What `judge` can ask of a rater. Ranking and scoring go through an endpoint, or through files, in the same way.
import * as z from "zod/mini";
import type { RaterFile, RaterRow } from "../study/rater-file.ts";
import type { Prompt, Trace } from "../trace/trace.ts";

/** Who judges. The name and the seed settle the order in which this rater sees the texts. */
export interface Rater {
  panel: string;
  rater: string;
  seed: number;
}

/** One packet. Its answer gives each of the `labels` a whole number from 1 to `highest`. */
export interface Question<Row> {
  /** Changes with the rater, the panel, the seed and the texts, so that an answer cannot be read against the wrong ones. */
  id: string;
  /** All that a rater may be shown. */
  blind: object;
  labels: string[];
  highest: number;
  /** Whether the study has this rater's answer already. */
  isAnswered: boolean;
  /** Checks an answer, and gives it as rows of the task's file. */
  readAnswer(answer: unknown): Row[];
}

export interface Task<Row extends RaterRow> {
  file: RaterFile<Row>;
  verb: "rank" | "score";
  /** What a packet holds, and how to judge it. */
  summary: string;
  rubric: string[];
  /** How many packets a file holds, unless the user says. */
  perFile: number;
  /** Makes a function that gives the questions on one prompt, for a rater whose rows so far are `own`. */
  prepare(own: Row[]): (prompt: Prompt, traces: Trace[]) => Question<Row>[];
  /** The order in which to put the questions. */
  arrange(questions: Question<Row>[]): Question<Row>[];
}

/** A whole number from 1 to `highest` for each of the `labels`, and perhaps for some `optional` ones. */
export function answerSchema(labels: string[], highest: number, optional: string[] = []) {
  const value = z.int().check(z.gte(1), z.lte(highest));
  const shape = [...optional.map((label) => [label, z.optional(value)]), ...labels.map((label) => [label, value])];
  return z.strictObject(Object.fromEntries(shape)) as z.ZodMiniType<Record<string, number>>;
}
