// Finds the replies in a record, however a framework or a log has wrapped them.
import { groups } from "d3-array";
import { asObject, asString, isObject, type Json } from "../../util/json.ts";
import { END_OF_STREAM, parseEmbedded } from "../records.ts";
import { pickPrompt } from "./prompts.ts";
import { addSettings, overrideSettings, type Request } from "./settings.ts";
import { findShape, liftBody } from "./shapes.ts";

/** A reply or a piece of one, with what the objects around it say was asked. */
export interface Saved {
  body: Json | typeof END_OF_STREAM;
  request: Request;
}

const MOST_DEPTH = 30;

/** A reply among a conversation's turns answers those before it. SGLang answers a list of prompts with a list. */
function narrowToItem(request: Request, items: unknown[], i: number): Request {
  if (items === request.settings.messages && i > 0) return overrideSettings(request, { messages: items.slice(0, i) });
  const { meta_info, index } = asObject(items[i]);
  return meta_info && index === undefined ? pickPrompt(request, i, items.length) : request;
}

function* walk(node: unknown, parent: Json, request: Request, depth: number): Generator<Saved & { depth: number }> {
  if (depth > MOST_DEPTH) return;
  if (node === END_OF_STREAM) return yield { body: node, request, depth };
  if (typeof node === "string" && !/prob/i.test(node)) return;
  if (isObject(node)) {
    if (findShape(node)) return yield { body: node, request, depth };
    const own = addSettings(request, node);
    const body = liftBody(node, parent);
    const children = Object.values(node);
    // Beside a whole reply, log-probabilities are an excerpt of it.
    if (body && !children.map(asObject).some(findShape)) return yield { body, request: own, depth };
    for (const child of children) yield* walk(child, node, own, depth + 1);
  }
  const items = typeof node === "string" ? parseEmbedded(node) : node;
  if (!Array.isArray(items)) return;
  for (const [i, item] of items.entries()) yield* walk(item, parent, narrowToItem(request, items, i), depth + 1);
}

const listValues = ({ body }: Saved): string[] => JSON.stringify(body).match(/-\d+\.\d+/g) ?? [];

/** Logs repeat a reply further down, in their events. Such a copy is known by holding no value that is new. */
export function findReplies(record: unknown, request: Request): Saved[] {
  const found = [...walk(record, {}, request, 0)];
  if (found.every(({ depth }) => depth === found[0].depth)) return found;
  const levels = groups(found, ({ depth }) => depth).sort(([a], [b]) => a - b);
  const seen = new Set<string>();
  const kept = levels.flatMap(([, level]) => {
    const values = level.map(listValues);
    const isNew = values.map((own) => own.some((value) => !seen.has(value)));
    for (const own of values) for (const value of own) seen.add(value);
    return isNew.includes(true) ? level.filter((_, i) => isNew[i] || values[i].length === 0) : [];
  });
  return kept.length > 0 ? kept : levels[0][1];
}

/** Why a request failed, if a record or its reply says that it did. */
export function findError(record: Json): string | undefined {
  const response = asObject(record.response ?? record.reply);
  const error = [record, response, asObject(response.body)]
    .map((json) => (json.object === "error" ? json : json.error))
    .find(Boolean);
  if (!error && Number(response.status_code ?? 200) === 200 && record.response !== null) return undefined;
  return (asString(asObject(error).message ?? error) ?? "the request failed").slice(0, 200);
}
