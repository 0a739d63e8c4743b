import { shortHash } from "../util/hash.ts";

/** How a prompt is put to the model. With neither field, it is the user's turn in the model's chat template. */
export type Framing = {
  system_prompt?: string;
  /** The model continues the prompt as plain text, with no chat template. */
  raw_prompt?: boolean;
};

/** A provenance may hold anything under these names. */
export type Framed = { [Key in keyof Framing]?: unknown };

/** Only the fields that are in force, so that equal framings are spelt alike. */
export function readFraming({ system_prompt, raw_prompt }: Framed): Framing {
  if (raw_prompt === true) return { raw_prompt };
  return typeof system_prompt === "string" && system_prompt.trim() ? { system_prompt } : {};
}

/** As in `raw` or `system-1a2b3c4d`. Empty for the usual framing. */
export function framingId(source: Framed): string {
  const { system_prompt, raw_prompt } = readFraming(source);
  if (raw_prompt) return "raw";
  return system_prompt ? `system-${shortHash(system_prompt, 8)}` : "";
}

const QUOTED_CHARACTERS = 24;

/** As in "no chat template" or "system prompt “You are a poet.”". Empty for the usual framing. */
export function framingName(source: Framed): string {
  const { system_prompt, raw_prompt } = readFraming(source);
  if (!system_prompt) return raw_prompt ? "no chat template" : "";
  const characters = [...system_prompt.trim().replace(/\s+/g, " ")];
  const start = characters.slice(0, QUOTED_CHARACTERS).join("");
  return `system prompt “${start}${characters.length > QUOTED_CHARACTERS ? "…" : ""}”`;
}
