// Scoring each text by itself, on named criteria.
import { sort } from "d3-array";
import { responseHash } from "../metrics/summary.ts";
import { RATINGS, type Rating } from "../study/ratings.ts";
import { isSample, startingCondition } from "../trace/condition.ts";
import type { Prompt, Trace } from "../trace/trace.ts";
import { shortHash } from "../util/hash.ts";
import { validate } from "../util/validate.ts";
import { showPrompt } from "./packet.ts";
import { type Criterion, HIGHEST_SCORE, scoringRubric } from "./rubric.ts";
import { answerSchema, type Question, type Rater, type Task } from "./task.ts";

/** Scores the samples of the `conditions` with these ids, or without any, every trace. */
export function scoringTask(criteria: Criterion[], { panel, rater, seed }: Rater, conditions?: string[]): Task<Rating> {
  const names = criteria.map(({ name }) => name);
  const isWanted = (trace: Trace) =>
    !conditions || (isSample(trace) && conditions.includes(startingCondition(trace).id));

  function ask(prompt: Prompt, { id: trace_id, text }: Trace, given: Set<string>): Question<Rating> {
    const toRow = (criterion: string, score = 0) => ({
      trace_id,
      panel,
      rater,
      criterion,
      score,
      response: responseHash(text),
    });
    const labels = names.filter((name) => !given.has(RATINGS.key(toRow(name))));
    return {
      id: shortHash(JSON.stringify(["score", panel, rater, seed, trace_id, text]), 12),
      blind: { prompt: showPrompt(prompt), response: text, criteria: labels },
      labels,
      highest: HIGHEST_SCORE,
      isAnswered: labels.length === 0,
      readAnswer: (answer) =>
        Object.entries(validate(answerSchema(labels, HIGHEST_SCORE, names), answer)).map((entry) => toRow(...entry)),
    };
  }

  return {
    file: RATINGS,
    verb: "score",
    summary: "Each packet holds a prompt, one response to it, and the criteria to score it on.",
    rubric: scoringRubric(criteria),
    perFile: 30,
    prepare(own) {
      const given = new Set(own.map(RATINGS.key));
      return (prompt, traces) => traces.filter(isWanted).map((trace) => ask(prompt, trace, given));
    },
    // The ids are hashes, so this shuffles the whole study, and a text's neighbours tell nothing of its condition.
    arrange: (questions) => sort(questions, ({ id }) => id),
  };
}
