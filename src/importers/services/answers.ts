// Walks a file, and pairs each reply in it with its prompt and its settings.
import type { Failure } from "../../study/manifest.ts";
import { withoutPath } from "../../trace/provenance.ts";
import { errorMessage } from "../../util/errors.ts";
import { shortHash } from "../../util/hash.ts";
import { asNumber, asObject, asString, type Json } from "../../util/json.ts";
import type { SavedRecord } from "../records.ts";
import { hashContext, pickPrompt, readPrompt } from "./prompts.ts";
import { NO_CANDIDATES, type Reply } from "./reply.ts";
import { isConstrained, listPenalties, readSampling } from "./sampling.ts";
import { addSettings, overrideSettings, readSettings } from "./settings.ts";
import { NO_REPLY, readReplies } from "./shapes.ts";
import { type Joined, StreamJoiner } from "./streams.ts";
import { findError, findReplies } from "./wrappers.ts";

export interface Answer extends ReturnType<typeof readSampling> {
  reply: Reply;
  header: { prompt_id: unknown; prompt?: string; family: unknown; temperature: unknown; model?: string };
  /** The same for replies that the model wrote after reading the same. */
  context: string;
  /** The service's id for the reply, and a key that only another copy of the reply shares. */
  identity?: { id: string; key: string };
}

/** What the user and the other files say of a file's replies. */
export interface Defaults {
  temperature?: number;
  prompt?: string;
  /** The bodies of a batch's requests, by `custom_id`. */
  requests: Map<unknown, Json>;
}

/** `failed` is a request that gave no reply, and `faulty` a record that cannot be used. Each holds its cause. */
type Found = { answer: Answer } | { failed: string } | { faulty: string };
/** `label` names it among a study's failures, if it comes to that. */
export type ReplyItem = Found & { line: number; label?: Omit<Failure, "cause"> };
export type Item = ReplyItem | { traceJson: unknown; line: number };

const CUT_SHORT = "the stream is cut short, or lacks a piece";

/** Replies under other penalties are of another condition, so those go into the model's name. */
function nameModel({ model }: Reply, settings: Json): string | undefined {
  const name = model ?? asString(settings.model_name) ?? asString(settings.model);
  const parts = [name && withoutPath(name), ...listPenalties(settings), isConstrained(settings) && "constrained"];
  return parts.filter(Boolean).join("+") || undefined;
}

function explainGap({ positions, text, finish }: Reply): Found | undefined {
  if (positions.length === 0 && (!text || finish === "content_filter")) {
    return { failed: `the reply is empty or a refusal${finish ? `, and ended with ${finish}` : ""}` };
  }
  return positions.some(({ top }) => top.length > 0) ? undefined : { faulty: NO_CANDIDATES };
}

function listAnswers({ body, shape, request, isStream, isCutShort }: Joined, defaults: Defaults): Found[] {
  if (isCutShort) return [{ faulty: CUT_SHORT }];
  const replies = readReplies(body, shape);
  if (replies.length === 0) return [{ failed: "the reply is empty" }];
  // Without ids, a stream that broke off runs into the next, and together they hold more tokens than that one counts.
  const isSpliced = replies.some(({ positions, written }) => written && positions.length > written + 1);
  if (isStream && !body.id && isSpliced) return [{ faulty: CUT_SHORT }];
  const stated = request.settings.temperature ?? defaults.temperature;
  // The id follows from the reply itself, so that neither the order of the files nor a later merge pairs it with another.
  const unnamed = JSON.stringify([body.id, stated, replies.map(({ text, positions }) => [text, positions[0]?.top])]);
  const id = body.created === undefined ? undefined : asString(body.id);
  return replies.map((reply, i) => {
    const { said = {}, settings } = pickPrompt(request, reply.index ?? i, replies.length);
    const fallback = settings.prompt_id === undefined ? readPrompt({ prompt: defaults.prompt }) : undefined;
    const prompt = readPrompt(said, replies) ?? fallback;
    const prompt_id = settings.prompt_id ?? prompt?.id ?? settings.custom_id ?? `reply-${shortHash(unnamed, 12)}`;
    const answer: Answer = {
      reply,
      header: {
        prompt_id,
        // What a scored text's request calls its prompt is the text itself.
        prompt: reply.supplied ? undefined : prompt?.text,
        family: settings.family,
        temperature: stated ?? (reply.supplied ? 1 : undefined),
        model: nameModel(reply, settings),
      },
      context: hashContext(prompt_id, settings, replies),
      // Some servers' ids are short enough to repeat, so the text counts too.
      identity: id ? { id, key: shortHash(JSON.stringify([id, body.created, i, reply.index, reply.text])) } : undefined,
      ...readSampling(request, reply),
    };
    return explainGap(reply) ?? { answer };
  });
}

/** All that a file's records hold. One that cannot be read is an item too, so that it does not cost the rest. */
export async function* readItems(records: AsyncIterable<SavedRecord>, defaults: Defaults): AsyncGenerator<Item> {
  const streams = new StreamJoiner();

  function readJoined(joined: Joined): Item[] {
    const { body, line } = joined;
    const request = overrideSettings(joined.request, readSettings(body));
    const { custom_id, temperature = defaults.temperature } = request.settings;
    const label = { trace: asString(custom_id), temperature: asNumber(temperature) };
    const asked = { ...request, isWhole: request.isWhole || !!body.top_p };
    try {
      return listAnswers({ ...joined, request: asked }, defaults).map((found) => ({ ...found, line, label }));
    } catch (error) {
      return [{ faulty: errorMessage(error), line, label }];
    }
  }

  function* readRecord({ record, error, line }: SavedRecord): Generator<Item> {
    if (error) throw error;
    const json = asObject(record);
    if ("steps" in json && "prompt_id" in json) return yield { traceJson: record, line };
    const request = addSettings({ settings: {} }, { request: defaults.requests.get(json.custom_id) });
    const replies = findReplies(record, request);
    if ("steps" in json && replies.length === 0) return yield { traceJson: record, line };
    const label = { trace: asString(json.custom_id) };
    const failed = replies.length > 1 ? undefined : findError(json);
    if (failed !== undefined) {
      streams.dropLast();
      return yield { failed, line, label };
    }
    if (replies.length === 0) yield { faulty: NO_REPLY, line, label };
    for (const saved of replies) for (const joined of streams.add(saved, line)) yield* readJoined(joined);
  }

  for await (const saved of records) {
    try {
      yield* readRecord(saved);
    } catch (error) {
      streams.noteGap();
      yield { faulty: errorMessage(error), line: saved.line };
    }
  }
  for (const joined of streams.close()) yield* readJoined(joined);
}
