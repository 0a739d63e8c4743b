import { rollups } from "d3-array";
import pMap from "p-map";
import type { RaterRow } from "../../study/rater-file.ts";
import { withErrorContext } from "../../util/errors.ts";
import { plural } from "../../util/format.ts";
import { keyFrom } from "../../util/node/api-key.ts";
import { type Endpoint, jsonClient } from "../../util/node/json-client.ts";
import { progressBar } from "../../util/node/progress-bar.ts";
import type { Question, Task } from "../task.ts";
import { createLlmJudge } from "./llm-judge.ts";

export interface AskOptions {
  url?: string;
  keyEnv?: string;
  concurrency: number;
  retries: number;
}

/** After this many missing ballots and no good one, the fault lies in the set-up. Gemini answers a wrong key with a 400. */
const MOST_MISSING_AT_START = 10;

/** OpenAI is reached as its own libraries reach it. Another endpoint is told nothing of that account. */
function chooseEndpoint({ url, keyEnv, retries }: AskOptions): Endpoint {
  if (url) return { url, key: keyFrom(keyEnv), retries };
  const { OPENAI_BASE_URL: base, OPENAI_ORG_ID: organization, OPENAI_PROJECT_ID: project } = process.env;
  const headers = {
    ...(organization && { "openai-organization": organization }),
    ...(project && { "openai-project": project }),
  };
  return { url: base || "https://api.openai.com/v1", key: keyFrom(keyEnv ?? "OPENAI_API_KEY"), headers, retries };
}

/** Has a model answer the questions, a few at a time, and saves each ballot as it comes. */
export async function askModel<Row extends RaterRow>(
  task: Task<Row>,
  questions: Question<Row>[],
  model: string,
  options: AskOptions,
  save: (ballot: Row[]) => Promise<void>,
) {
  const { concurrency } = options;
  const endpoint = chooseEndpoint(options);
  const send = withErrorContext("--url", () => jsonClient(endpoint));
  const ask = createLlmJudge(task, model, send);
  const missing: string[] = [];
  let [cast, fatal]: [number, unknown] = [0, undefined];
  const bar = progressBar("Judging {bar} {value}/{total} packets");
  bar.start(questions.length, 0);
  // After a fatal error no request starts, but those under way are paid for, and their ballots are kept.
  const judgeOne = async (question: Question<Row>) => {
    if (fatal || (cast === 0 && missing.length >= MOST_MISSING_AT_START)) return;
    const verdict = await withErrorContext(endpoint.url, () => ask(question));
    if ("missing" in verdict) missing.push(verdict.missing);
    else await save(verdict.rows).then(() => cast++);
    bar.increment();
  };
  await pMap(questions, (question) => judgeOne(question).catch((error) => (fatal ??= error)), { concurrency });
  bar.stop();

  console.log(`${plural(cast, "ballot")} cast, ${missing.length} missing.`);
  for (const [reason, n] of rollups(missing, (same) => same.length, String)) console.log(`  ${n} × ${reason}`);
  if (fatal) throw fatal;
  if (cast === 0) throw new Error(`${model} gave no ballot: ${missing[0]}`);
  if (missing.length > 0) throw new Error(`run this again to ask for the ${plural(missing.length, "missing ballot")}`);
}
