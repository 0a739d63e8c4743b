// Joins the pieces of streamed replies into the bodies that the service would have sent whole.
import { asObject, isObject, type Json, requireList } from "../../util/json.ts";
import { END_OF_STREAM } from "../records.ts";
import type { Shape } from "./reply.ts";
import type { Request } from "./settings.ts";
import { requireShape, SHAPES } from "./shapes.ts";
import type { Saved } from "./wrappers.ts";

export interface Joined {
  body: Json;
  shape: Shape;
  request: Request;
  line: number;
  /** A stream that stops before its last piece. */
  isCutShort?: boolean;
  /** A record that could not be read may have been one of its pieces. */
  hasGap?: boolean;
  /** Unset for a whole reply, and for what may be one that does not say why it ended. */
  isStream?: boolean;
}

const TEXTS = new Set(["content", "text", "response"]);
const isChoices = (key: string) => key === "choices" || key === "candidates";
const findChoice = (choices: unknown[], { index }: Json) =>
  choices.map(asObject).find((choice) => (choice.index ?? 0) === (index ?? 0));

/** Azure's first chunk has no `object`. */
const isChunk = (body: Json) => body.object === "chat.completion.chunk" || body.object === "";

/** Lists and texts grow, each choice by its own pieces. Of any other field, the last value holds. */
function append(whole: Json, piece: Json): void {
  for (const [key, value] of Object.entries(piece)) {
    if (key === "__proto__") continue;
    const before = whole[key];
    if (Array.isArray(before) && Array.isArray(value)) {
      for (const item of value) {
        const choice = isChoices(key) && findChoice(before, asObject(item));
        if (choice) append(choice, asObject(item));
        else before.push(item);
      }
    } else if (isObject(before) && isObject(value)) append(before, value);
    else if (TEXTS.has(key) && typeof before === "string" && typeof value === "string") whole[key] = before + value;
    else whole[key] = value ?? before ?? null;
  }
}

/** Whether a piece may still belong to a stream whose choices have all ended: it holds only usage, or another choice. */
function trails(whole: Json, { choices }: Json): boolean {
  const ended = requireList(whole.choices, "choices");
  return Array.isArray(choices) && !choices.map(asObject).some((own) => own.logprobs && findChoice(ended, own));
}

/** Streams are told apart by their ids, so their pieces may alternate. */
export class StreamJoiner {
  private readonly open = new Map<string, Joined>();
  private isAfterGap = false;

  /** Gives the replies that are now known to be whole. */
  *add({ body, request }: Saved, line: number): Generator<Joined> {
    const hasGap = this.isAfterGap;
    this.isAfterGap = false;
    if (body === END_OF_STREAM) return yield* this.close((stream) => !stream.isCutShort || this.open.size === 1, true);
    const shape = requireShape(body);
    const piece = shape.trimPiece?.(body) ?? body;
    const id = body.id ?? body.responseId ?? body.response_id ?? asObject(body.meta_info).id;
    const key = JSON.stringify([SHAPES.indexOf(shape), id, body.index]);
    const own = this.open.get(key);
    yield* this.close((stream) => !stream.isCutShort && !(stream === own && trails(own.body, piece)));
    const stream = this.open.get(key);
    if (stream) {
      if (shape.replaces?.(piece, stream.body)) stream.body = piece;
      else append(stream.body, piece);
      Object.assign(stream, { isStream: true, isCutShort: shape.continues?.(stream.body) });
    } else if (shape.continues?.(piece)) {
      const isStream = isChunk(body) || !Object.keys(body).some(isChoices);
      this.open.set(key, { body: piece, shape, request, line, isCutShort: true, isStream, hasGap });
    } else if (!isChunk(body) || requireList(body.choices, "choices").length > 0) {
      yield { body: piece, shape, request, line };
    }
  }

  /** A record that cannot be read may be a piece of any stream that is under way, or the first of the next. */
  noteGap(): void {
    for (const stream of this.open.values()) stream.hasGap ||= stream.isCutShort;
    this.isAfterGap = true;
  }

  /** An error ends the stream that it comes in, and is counted in its place. */
  dropLast(): void {
    const [key, stream] = [...this.open].at(-1) ?? [];
    if (key && stream?.isCutShort) this.open.delete(key);
  }

  *close(isOver: (stream: Joined) => boolean = () => true, isWhole = false): Generator<Joined> {
    for (const [key, stream] of [...this.open].filter(([, stream]) => isOver(stream))) {
      this.open.delete(key);
      yield { ...stream, isCutShort: stream.isStream && (stream.hasGap || (stream.isCutShort && !isWhole)) };
    }
  }
}
