// Blind packets as files for any outside rater, and that rater's ballots read back.
import * as z from "zod/mini";
import { changeCheck, type RaterRow } from "../study/rater-file.ts";
import { quote, withErrorContext } from "../util/errors.ts";
import { parseJsonLine, validate } from "../util/validate.ts";
import { DATA_NOTE } from "./rubric.ts";
import type { Question, Task } from "./task.ts";

function writeInstructions<Row extends RaterRow>(
  { verb, summary, rubric }: Task<Row>,
  questions: Question<Row>[],
): string {
  const labels = [...new Set(questions.flatMap((question) => question.labels))];
  const values = labels.map((label) => `${JSON.stringify(label)}: ${verb.toUpperCase()}`);
  return `# How to ${verb}

${summary} Judge each packet by itself.

${[...rubric, DATA_NOTE].map((line) => `- ${line}`).join("\n")}

Write your ballots to a text file, one line for each packet, with whole ${verb}s from 1 to ${questions[0].highest}:

    {"packet": "ID", "${verb}s": {${values.join(", ")}}}

Read every text yourself, and whole. Leave out a packet that you cannot ${verb}.
`;
}

/** File contents by name. None of them holds a condition, a metric, or the id of a prompt or a trace. */
export function buildPacketFiles<Row extends RaterRow>(
  task: Task<Row>,
  questions: Question<Row>[],
  perFile = task.perFile,
) {
  const files = new Map([["INSTRUCTIONS.md", writeInstructions(task, questions)]]);
  for (let start = 0; start < questions.length; start += perFile) {
    const batch = questions.slice(start, start + perFile).map(({ id, blind }) => ({ packet: id, ...blind }));
    files.set(`packets-${`${files.size}`.padStart(3, "0")}.json`, `${JSON.stringify(batch, null, 1)}\n`);
  }
  return files;
}

const ballotSchema = z.looseObject({ packet: z.string() });

export function readBallots<Row extends RaterRow>(
  text: string,
  task: Task<Row>,
  questions: Question<Row>[],
  existing: Row[],
): Row[] {
  if (!text.trim()) throw new Error("the file holds no ballot");
  const checkUnchanged = changeCheck(task.file, existing);
  const byId = new Map(questions.map((question) => [question.id, question]));
  const seen = new Map<string, number>();
  const field = `${task.verb}s`;
  return text.split("\n").flatMap((line, i) =>
    withErrorContext(`line ${i + 1}`, () => {
      if (!line.trim()) return [];
      const ballot = validate(ballotSchema, parseJsonLine(line));
      const question = byId.get(ballot.packet);
      if (!question) {
        throw new Error(
          `no packet ${quote(ballot.packet)} was made from this study with this --rater, --panel, --seed, --conditions and --criterion; packets that an earlier release wrote without --panel need --panel llm`,
        );
      }
      if (seen.has(question.id)) throw new Error(`duplicate of line ${seen.get(question.id)}`);
      seen.set(question.id, i + 1);
      return withErrorContext(field, () => question.readAnswer(ballot[field])).map(checkUnchanged);
    }),
  );
}
