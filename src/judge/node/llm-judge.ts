import type { RaterRow } from "../../study/rater-file.ts";
import { asObject } from "../../util/json.ts";
import type { SendRequest } from "../../util/node/json-client.ts";
import { BrokenReply, HttpError } from "../../util/node/json-request.ts";
import { parseJson } from "../../util/validate.ts";
import { DATA_NOTE } from "../rubric.ts";
import type { Question, Task } from "../task.ts";

interface Choice {
  message?: { content?: string | null; refusal?: string | null };
  finish_reason?: string;
}

/** A ballot, or why there is none. */
export type Verdict<Row> = { rows: Row[] } | { missing: string };

/** Statuses that may be about this one request. Any other would fail for every prompt, so it ends the run. */
const isLocalFault = (status: number) => [400, 408, 409, 413, 422].includes(status) || status >= 500;

function readVerdict<Row>(question: Question<Row>, reply: unknown): Verdict<Row> {
  // Services answer a block with HTTP 200 and no choices, or a choice with no message.
  const choice = (asObject(reply).choices as Choice[] | undefined)?.[0];
  if (choice?.message?.refusal || choice?.finish_reason === "content_filter") return { missing: "refused" };
  if (choice?.finish_reason === "length") return { missing: "cut off at the length limit" };
  if (!choice?.message?.content) return { missing: "empty reply" };
  try {
    return { rows: question.readAnswer(parseJson(choice.message.content)) };
  } catch {
    return { missing: "invalid reply" };
  }
}

/** Ranks or scores through any OpenAI-compatible Chat Completions endpoint. */
export function createLlmJudge<Row extends RaterRow>({ verb, rubric }: Task<Row>, model: string, send: SendRequest) {
  return async (question: Question<Row>): Promise<Verdict<Row>> => {
    const { labels, highest } = question;
    // Gemini takes an enum only of strings.
    const value = { type: "integer", minimum: 1, maximum: highest };
    const properties = Object.fromEntries(labels.map((label) => [label, value]));
    const schema = { type: "object", properties, required: labels, additionalProperties: false };
    const reply = `Reply with only a JSON object that gives each of ${labels.join(", ")} a ${verb} from 1 to ${highest}.`;
    try {
      // No seed, temperature or token limit: Gemini refuses the first, and reasoning models choke on the others.
      const completion = await send("/chat/completions", {
        model,
        messages: [
          { role: "system", content: [...rubric, DATA_NOTE, reply].join("\n") },
          { role: "user", content: JSON.stringify(question.blind) },
        ],
        response_format: { type: "json_schema", json_schema: { name: `${verb}s`, strict: true, schema } },
      });
      return readVerdict(question, completion);
    } catch (error) {
      if (error instanceof BrokenReply || (error instanceof HttpError && isLocalFault(error.status))) {
        return { missing: error.message };
      }
      throw error;
    }
  };
}
