// Ranking a prompt's texts against each other.
import { group } from "d3-array";
import { RANKINGS, type Ranking } from "../study/rankings.ts";
import { listSamples } from "../trace/condition.ts";
import type { Prompt, Trace } from "../trace/trace.ts";
import { validate } from "../util/validate.ts";
import { isRanked, listLineups, nameBallot } from "./lineup.ts";
import { buildPacket, type Packet, unblind } from "./packet.ts";
import { RUBRIC } from "./rubric.ts";
import { answerSchema, type Question, type Rater, type Task } from "./task.ts";

/** Ranks the `conditions` with these ids. */
export function rankingTask(conditions: string[], rater: Rater): Task<Ranking> {
  function buildPackets(prompt: Prompt, traces: Trace[]): Packet[] {
    const samples = listSamples(traces).map(({ trace, condition }) => ({
      trace_id: trace.id,
      condition: condition.id,
    }));
    return listLineups(prompt.id, samples, conditions).map((lineup) => buildPacket(prompt, traces, lineup, rater));
  }

  function ask(packet: Packet, rows: Ranking[]): Question<Ranking> {
    const { id, blind, labels, lineup } = packet;
    return {
      id,
      blind,
      labels,
      highest: labels.length,
      isAnswered: isRanked(lineup, rows),
      readAnswer: (answer) =>
        unblind(packet, validate(answerSchema(labels, labels.length), answer), rater, nameBallot(lineup, rows)),
    };
  }

  return {
    file: RANKINGS,
    verb: "rank",
    summary: `Each packet holds a prompt and ${conditions.length} responses to it.`,
    rubric: RUBRIC,
    perFile: 20,
    prepare(own) {
      const byPrompt = group(own, ({ prompt_id }) => prompt_id);
      return (prompt, traces) =>
        buildPackets(prompt, traces).map((packet) => ask(packet, byPrompt.get(prompt.id) ?? []));
    },
    arrange: (questions) => questions,
  };
}
