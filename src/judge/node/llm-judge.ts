import { range } from "d3-array";
import OpenAI, { APIError } from "openai";
import type { RaterRow } from "../../study/rater-file.ts";
import { messageWithoutKey } from "../../util/node/api-key.ts";
import { parseJson } from "../../util/validate.ts";
import { DATA_NOTE } from "../rubric.ts";
import type { Question, Task } from "../task.ts";

export interface Endpoint {
  model: string;
  /** Without one, OpenAI's. */
  url?: string;
  key?: string;
  retries: number;
}

/** A ballot, or why there is none. */
export type Verdict<Row> = { rows: Row[] } | { missing: string };

/** Statuses that may be about this one request. Any other would fail for every prompt, so it ends the run. */
const isLocalFault = (status: number) => [400, 408, 409, 413, 422].includes(status) || status >= 500;

/** Puts an error in the form that the client reads: Gemini wraps it in an array, and retry advice must be in headers. */
const withPlainErrors: typeof fetch = async (url, init) => {
  const response = await fetch(url, init);
  if (response.status < 400) return response;
  const [body, headers] = [await response.text(), new Headers(response.headers)];
  const delay = /"retryDelay":\s*"([\d.]+)s"/.exec(body);
  if (delay) headers.set("retry-after-ms", `${Math.ceil(1000 * Number(delay[1]))}`);
  if (/insufficient_quota|PerDay/.test(body)) headers.set("x-should-retry", "false");
  return new Response(body.trim().replace(/^\[(.*)\]$/s, "$1"), { status: response.status, headers });
};

function readVerdict<Row>(question: Question<Row>, reply: OpenAI.ChatCompletion): Verdict<Row> {
  // Services answer a block with HTTP 200 and no choices, or a choice with no message.
  const choice = reply?.choices?.[0];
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
export function llmJudge<Row extends RaterRow>({ verb, rubric }: Task<Row>, { model, url, key, retries }: Endpoint) {
  const client = new OpenAI({
    baseURL: url,
    // The client insists on a key, which a local server does not need. Another service is told nothing of OpenAI's account.
    apiKey: key ?? "none",
    ...(url && { organization: null, project: null }),
    maxRetries: retries,
    fetch: withPlainErrors,
  });

  return async (question: Question<Row>): Promise<Verdict<Row>> => {
    const { labels, highest } = question;
    const value = { type: "integer", enum: range(1, highest + 1) };
    const properties = Object.fromEntries(labels.map((label) => [label, value]));
    const schema = { type: "object", properties, required: labels, additionalProperties: false };
    const reply = `Reply with only a JSON object that gives each of ${labels.join(", ")} a ${verb} from 1 to ${highest}.`;
    try {
      // No seed, temperature or token limit: Gemini refuses the first, and reasoning models choke on the others.
      const completion = await client.chat.completions.create({
        model,
        messages: [
          { role: "system", content: [...rubric, DATA_NOTE, reply].join("\n") },
          { role: "user", content: JSON.stringify(question.blind) },
        ],
        response_format: { type: "json_schema", json_schema: { name: `${verb}s`, strict: true, schema } },
      });
      return readVerdict(question, completion);
    } catch (error) {
      if (error instanceof SyntaxError) return { missing: "invalid reply" };
      const message = messageWithoutKey(error, key);
      if (error instanceof APIError && isLocalFault(error.status ?? 0)) return { missing: `HTTP ${message}` };
      throw new Error(`${client.baseURL}: ${message}`);
    }
  };
}
