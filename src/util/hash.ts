import { sha256Hex } from "#platform";
import { utf8 } from "./strings.ts";

/** The first `digits` hex digits of the SHA-256. */
export function shortHash(content: string | Uint8Array, digits = 16): string {
  return sha256Hex(typeof content === "string" ? utf8(content) : content).slice(0, digits);
}
