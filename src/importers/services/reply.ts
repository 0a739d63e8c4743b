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
  /** Its place in the whole vocabulary, from 1. */
  rank?: number;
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
  /** How the drawn token stands in `top` when it lies outside the top K, if it does: as one more, or in place of rank K. */
  outsider?: "added" | "evicts";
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
  /** Its tokens were given to the model to be scored, and are no draws. */
  supplied?: boolean;
}

/** One way to lay out a reply. Each has a file in `shapes/`, and `shapes.ts` lists them. */
export interface Shape {
  matches(body: Json): boolean;
  /** Where a framework has kept only the log-probabilities of such a reply in `part`: a body that holds them. */
  lift?(part: Json, text: string | undefined, parent: Json): Json | undefined;
  /** For a shape that may be streamed: whether more is to come after the pieces that are joined in `body`. */
  continues?(body: Json): boolean;
  /** What a piece adds to its stream, where pieces repeat each other. */
  trimPiece?(body: Json): Json;
  /** Whether a piece holds all of the `whole` that came before it. */
  replaces?(piece: Json, whole: Json): boolean;
  /** The reply, or one for each choice. */
  read(body: Json): Reply | Reply[];
}

export const NO_CANDIDATES = "the reply lists no candidates; ask for log-probabilities with top_logprobs or n_probs";
