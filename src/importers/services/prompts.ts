// Which prompt a reply answers.
import { MAX_PROMPT_CHARACTERS } from "../../trace/limits.ts";
import { shortHash } from "../../util/hash.ts";
import { asObject, asString, isObject, type Json } from "../../util/json.ts";
import type { Reply } from "./reply.ts";
import { CONTEXT_KEYS, overrideSettings, PROMPT_KEYS, type Request, SYSTEM_KEYS } from "./settings.ts";

/** A request may hold a list of prompts, whose replies come in its order. This is the request of one among `count`. */
export function pickPrompt(request: Request, index: number, count: number): Request {
  const listed = request.said?.prompt;
  const isList = Array.isArray(listed) && (typeof listed[0] === "string" || Array.isArray(listed[0]));
  if (!isList || listed.length < 2) return request;
  if (count % listed.length) throw new Error("its choices do not divide among its prompts");
  const nth = Math.floor((index * listed.length) / count);
  const { prompt_id: id } = request.settings;
  return overrideSettings(request, { prompt: listed[nth], prompt_id: id === undefined ? id : `${id}-${nth + 1}` });
}

const isUsers = (turn: unknown) => isObject(turn) && ["user", "human"].includes(`${turn.role ?? turn.type ?? "user"}`);

function readTurnText(turn: unknown): string | undefined {
  const { content, parts } = asObject(turn);
  const given = content ?? parts ?? turn;
  return Array.isArray(given) ? given.map((part) => asString(asObject(part).text) ?? "").join("") : asString(given);
}

/** A log of a conversation ends with one of the `replies`, which is no part of the prompt. */
function listTurns(said: unknown[], replies: Reply[]): unknown[] {
  // LangChain puts a conversation in a list of its own, and a message's fields one level down.
  const turns = said.flat().map((turn) => (isObject(turn) ? { ...turn, ...asObject(turn.kwargs ?? turn.data) } : turn));
  const last = asObject(turns.at(-1));
  const isReply = !isUsers(last) && replies.some(({ text }) => text && text === readTurnText(last));
  return isReply ? turns.slice(0, -1) : turns;
}

/** The user's last turn, with an id that is the same for every request that said the same. */
export function readPrompt(settings: Json, replies: Reply[] = []): { id: string; text?: string } | undefined {
  const [said, system] = [PROMPT_KEYS, SYSTEM_KEYS].map((keys) => keys.map((key) => settings[key]).find(Boolean));
  const turns = Array.isArray(said) ? listTurns(said, replies) : undefined;
  if (!said || turns?.length === 0) return undefined;
  const text = readTurnText(turns ? turns.findLast(isUsers) : said);
  // Only who said what counts, and not how a message's fields were ordered or what else it held.
  const words = turns?.map((turn) => (isObject(turn) && turn.content ? [turn.role, turn.content] : turn)) ?? said;
  const fits = text?.trim() && text.length <= MAX_PROMPT_CHARACTERS;
  const hash = shortHash(JSON.stringify(system ? [system, words] : words), 8);
  return { id: `prompt-${hash}`, text: fits ? text : undefined };
}

/** The same for two requests of a prompt only if the model read the same in both. */
export function hashContext(promptId: unknown, settings: Json, replies: Reply[]): string {
  const parts = [promptId, readPrompt(settings, replies)?.id, ...CONTEXT_KEYS.map((key) => settings[key])];
  return shortHash(JSON.stringify(parts));
}
