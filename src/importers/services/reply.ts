// A service's reply, in the terms that all of them share.
import type { CutKey } from "../../trace/cuts.ts";
import type { Truncation } from "../../trace/sampler.ts";
import type { Json } from "../../util/json.ts";

export interface Entry {
  id?: number;
  text?: string;
  bytes?: Uint8Array;
  /** Its log-probability, or null where the service hid it. */
  value: number | null;
}

export interface Position {
  drawn: Entry;
  /** In any order, with or without the drawn token. */
  top: Entry[];
}

/** What a service does that its replies do not say. */
export interface Service {
  name: string;
  /** Whether its values come after temperature. Undefined where that is not documented. */
  tempered?: boolean;
  /** The cuts that it may make unless a request sets them. "unknown" where no request can rule them out. */
  defaultCuts: CutKey[] | "unknown";
  order?: Truncation["order"];
}

export interface Reply {
  service: Service;
  positions: Position[];
  /**
   * How the drawn token stands in `top` when it lies outside the top K: not at all, as one more, or in the place of
   * rank K.
   */
  outsider: "apart" | "added" | "evicts";
  /** Its values have been through temperature and truncation, whatever the service does otherwise. */
  masked?: boolean;
  /** It lists candidates by their text, so those that are spelt alike are merged. */
  merged?: boolean;
  text?: string;
  /** In the service's own word. */
  finish?: string;
  model?: string;
  /** Its place among the choices of one request. */
  index?: number;
  /** How many tokens the service says it wrote. */
  written?: number;
}

/** One way to lay out a reply. Each has a file in `shapes/`, and `shapes.ts` lists them. */
export interface Shape {
  /** Who writes it, for messages. */
  writers: string[];
  /** Keys that tell a file of such replies from any other JSON. */
  keys: string[];
  /** The key under which its requests keep their settings, if not at the top. */
  settingsKey?: string;
  matches(body: Json): boolean;
  /** For a shape that is saved in pieces: whether more of this reply is to come. */
  continues?(body: Json): boolean;
  /** The reply, or one for each choice. `earlier` holds the pieces that came before it. */
  read(body: Json, earlier: Json[]): Reply | Reply[];
}

export const STREAMED = "this is a piece of a streamed reply; save the reply with streaming off";
