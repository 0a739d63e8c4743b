// Walks a file, and pairs each reply in it with its prompt and its settings.
import type { Failure } from "../../study/manifest.ts";
import { withoutPath } from "../../trace/provenance.ts";
import { withErrorContext } from "../../util/errors.ts";
import { shortHash } from "../../util/hash.ts";
import { asObject, asString, type Json } from "../../util/json.ts";
import type { ClassifiedFile } from "../classify.ts";
import { readRecords } from "../records.ts";
import type { Reply } from "./reply.ts";
import {
  addSettings,
  hashContext,
  isConstrained,
  listPenalties,
  pickPrompt,
  type Request,
  readPrompt,
  readSettings,
} from "./settings.ts";
import { NO_REPLY, readReplies } from "./shapes.ts";
import { type Joined, StreamJoiner } from "./streams.ts";
import { findError, findReplies } from "./wrappers.ts";

export interface Answer {
  reply: Reply;
  request: Request;
  header: { prompt_id: unknown; prompt?: string; family: unknown; temperature: unknown; model?: string };
  /** The same for replies that the model wrote after reading the same. */
  context: string;
}

/** What the user and the other files say of a file's replies. */
export interface Defaults {
  temperature?: number;
  prompt?: string;
  /** The bodies of a batch's requests, by `custom_id`. */
  requests: Map<unknown, Json>;
}

/** `isFault` tells a record that cannot be read from a request that failed. */
export type Item =
  { trace: unknown } | { body: Json; request: Request; answers: Answer[] } | { failure: Failure; isFault?: boolean };

/** Replies under other penalties are of another condition, so those go into the model's name. */
function nameModel({ model }: Reply, settings: Json): string | undefined {
  const name = model ?? asString(settings.model_name) ?? asString(settings.model);
  const parts = [name && withoutPath(name), ...listPenalties(settings), isConstrained(settings) && "constrained"];
  return parts.filter(Boolean).join("+") || undefined;
}

const CUT_SHORT: Item = { failure: { cause: "the stream is cut short: its last piece is missing" }, isFault: true };

function listAnswers({ body, shape, request: around, isStream, isCutShort }: Joined, defaults: Defaults): Item {
  if (isCutShort) return CUT_SHORT;
  const replies = readReplies(body, shape);
  // Without ids, a stream that broke off runs into the next, and together they hold more tokens than that one counts.
  const isSpliced = replies.some(({ positions, written }) => written && positions.length > written + 1);
  if (isStream && !body.id && isSpliced) return CUT_SHORT;
  const own = readSettings(body);
  const settings = { ...around.settings, ...own };
  const request = { settings, said: { ...around.said, ...own }, isWhole: around.isWhole || !!body.top_p };
  const stated = settings.temperature ?? defaults.temperature;
  // The id follows from the reply itself, so that neither the order of the files nor a later merge pairs it with another.
  const unnamed = JSON.stringify([body.id, stated, replies.map(({ text, positions }) => [text, positions[0]?.top])]);
  const answers = replies.map((reply, i) => {
    const { said = {}, settings } = pickPrompt(request, reply.index ?? i, replies.length);
    const fallback = settings.prompt_id === undefined ? readPrompt({ prompt: defaults.prompt }) : undefined;
    const prompt = readPrompt(said, replies) ?? fallback;
    const prompt_id = settings.prompt_id ?? prompt?.id ?? settings.custom_id ?? `reply-${shortHash(unnamed, 12)}`;
    const header = {
      prompt_id,
      // What a scored text's request calls its prompt is the text itself.
      prompt: reply.supplied ? undefined : prompt?.text,
      family: settings.family,
      temperature: stated ?? (reply.supplied ? 1 : undefined),
      model: nameModel(reply, settings),
    };
    return { reply, request, header, context: hashContext(prompt_id, settings, replies) };
  });
  return { body, request, answers };
}

export async function eachItem(file: ClassifiedFile, defaults: Defaults, use: (item: Item, line: number) => unknown) {
  const streams = new StreamJoiner();
  const give = (line: number, make: () => Item) => withErrorContext(`line ${line}`, async () => use(make(), line));
  const giveJoined = async (all: Joined[]) => {
    for (const joined of all) await give(joined.line, () => listAnswers(joined, defaults));
  };
  for await (const { record, line } of readRecords(file.open(), file.start)) {
    const json = asObject(record);
    const request = addSettings({ settings: {} }, { request: defaults.requests.get(json.custom_id) });
    const isTrace = "steps" in json && "prompt_id" in json;
    const found = isTrace ? [] : withErrorContext(`line ${line}`, () => findReplies(record, request));
    const cause = found.length > 1 ? undefined : findError(json);
    const trace = asString(json.custom_id);
    if ("steps" in json && found.length === 0) await give(line, () => ({ trace: record }));
    else if (cause !== undefined) {
      streams.dropLast();
      await give(line, () => ({ failure: { trace, cause } }));
    } else if (found.length === 0) await give(line, () => ({ failure: { trace, cause: NO_REPLY }, isFault: true }));
    else
      for (const saved of found)
        await giveJoined(withErrorContext(`line ${line}`, () => [...streams.add(saved, line)]));
  }
  await giveJoined([...streams.close()]);
}
