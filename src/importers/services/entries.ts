// Lists of tokens, as several shapes write them.
import { withErrorContext } from "../../util/errors.ts";
import { asNumber, asObject, asString, isObject, type Json, requireList } from "../../util/json.ts";
import { readLogit } from "../trace-jsonl/values.ts";
import type { Entry, Position } from "./reply.ts";

/** A token as its text, unless that is vLLM's spelling of an id, or OpenAI's of part of a character. */
export function readEntry(token: unknown, value: number | null): Entry {
  const text = asString(token);
  if (text?.startsWith("token_id:") && /^.{9}\d+$/.test(text)) return { id: Number(text.slice(9)), value };
  if (!text?.startsWith("bytes:") || !text.includes("\\x")) return { text, value };
  const spelt = text.slice(6).replace(/\\x([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return { text, bytes: Uint8Array.from(spelt, (character) => character.charCodeAt(0)), value };
}

const isByte = (value: unknown) => typeof value === "number" && (value & 255) === value;

function readChatEntry(json: unknown, isDrawn: boolean): Entry {
  if (!isObject(json)) throw new Error("a token is not an object");
  const { token, id, bytes, logprob, prob } = json;
  // llama.cpp's `post_sampling_probs` gives plain probabilities.
  const entry = readEntry(token, readLogit(typeof prob === "number" ? Math.log(prob) : logprob, "logprob"));
  // Where vLLM gives an id, the bytes are at best the drawn token's, and otherwise spell that id.
  const spellsId = entry.id !== undefined && (!isDrawn || requireList(bytes, "bytes").length === `${token}`.length);
  // A candidate's text is its name, unless it is part of a character.
  const matters =
    isDrawn || !entry.text || entry.text.includes("\uFFFD") || entry.text.includes("\\x") || id !== undefined;
  if (bytes && matters && !spellsId) {
    if (!requireList(bytes, "bytes").every(isByte)) throw new Error(`"bytes" must be numbers from 0 to 255`);
    entry.bytes = new Uint8Array(bytes as number[]);
  }
  entry.id ??= asNumber(id);
  return entry;
}

/** A position for each item of the first list. The others are as long as that, or empty. */
export function zipPositions(lists: Json, read: (items: unknown[]) => Position): Position[] {
  const all = Object.entries(lists).map(([name, list]) => requireList(list, name));
  if (all.some(({ length }) => length > 0 && length !== all[0].length)) {
    throw new Error(`${Object.keys(lists).join(", ")} differ in length`);
  }
  return all[0].map((_, i) => withErrorContext(`token ${i}`, () => read(all.map((list) => list[i]))));
}

/** `{token, logprob, bytes, top_logprobs}`, from OpenAI's chat shape and all that follow it. */
export function readChatPositions(logprobs: unknown): Position[] {
  return zipPositions({ logprobs }, ([item]) => {
    const { top_logprobs, top_probs } = asObject(item);
    const top = requireList(top_logprobs ?? top_probs, "top_logprobs").map((entry) => readChatEntry(entry, false));
    return { drawn: readChatEntry(item, true), top };
  });
}
