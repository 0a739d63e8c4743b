// A service's reply, in the terms that all of them share.
import type { Doubt } from "../../study/caveats.ts";

/** Replies are read field by field, since a schema would take longer than all else in an import. */
export type Json = Record<string, unknown>;

export const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const asObject = (value: unknown): Json => (isObject(value) ? value : {});
export const asString = (value: unknown) => (typeof value === "string" ? value : undefined);
export const asNumber = (value: unknown) => (typeof value === "number" ? value : undefined);

/** Absent counts as empty. */
export function requireList(value: unknown, name: string): unknown[] {
  if (value === null || value === undefined || Array.isArray(value)) return value ?? [];
  throw new Error(`"${name}" must be a list`);
}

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

export type Service = "OpenAI-compatible" | "vLLM" | "SGLang" | "llama.cpp" | "Ollama";

export interface Reply {
  service: Service;
  positions: Position[];
  /**
   * How the drawn token stands in `top` when it lies outside the top K: not at all, as one more, or in the place of
   * rank K.
   */
  outsider: "apart" | "added" | "evicts";
  /** Whether the values come after temperature. Undefined where the service does not say. */
  tempered?: boolean;
  doubts?: Doubt[];
  text?: string;
  /** In the service's own word. */
  finish?: string;
  model?: string;
  /** Its place among the choices of one request. */
  index?: number;
  /** How many tokens the service says it wrote. */
  written?: number;
}
