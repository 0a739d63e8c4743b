// Servers write a token as its text, or as their tokenizer does. The reply's own text tells which.
import { concatBytes } from "@noble/hashes/utils.js";
import { least } from "d3-array";
import { tokenName } from "../../trace/text.ts";
import { byteAlphabet } from "../../trace/token-bytes.ts";
import { sameBytes, utf8 } from "../../util/strings.ts";
import type { Entry, Reply } from "./reply.ts";

const ALPHABET = byteAlphabet();

/** Each gives a token's bytes, or undefined for one that is written as its text. */
const SPELLINGS: ((token: string, text: string) => Uint8Array | undefined)[] = [
  () => undefined,
  // A space as ▁, and a byte as `<0x0A>` or `\xf0`.
  (token) => {
    const parts = token.replaceAll("▁", " ").split(/(?:<0x|\\x)([0-9a-f]{2})>?/i);
    return concatBytes(...parts.map((part, i) => (i % 2 ? Uint8Array.of(Number.parseInt(part, 16)) : utf8(part))));
  },
  // Byte-level BPE, where a space is Ġ.
  (token) =>
    [...token].every((sign) => ALPHABET.has(sign))
      ? Uint8Array.from(token, (sign) => ALPHABET.get(sign) ?? 0)
      : undefined,
  // SGLang writes part of a character in Latin-1.
  (token, text) => {
    const isPart =
      /[\x80-\x9f]|[\xc2-\xf4][\x80-\xbf]/.test(token) ||
      (/^ ?[\x80-\xff]+$/.test(token) && !text.includes(token.trim()));
    return isPart && /^[\0-\xff]+$/.test(token) ? Uint8Array.from(token, (sign) => sign.charCodeAt(0)) : undefined;
  },
];

export function joinTokens(tokens: Uint8Array[]): string {
  const decoder = new TextDecoder();
  return tokens.map((bytes) => decoder.decode(bytes, { stream: true })).join("");
}

/** The reply in the spelling that leaves its drawn tokens with the fewest characters that its text lacks. */
export function respell(reply: Reply): Reply {
  const { positions, text = "" } = reply;
  const signs = new Set(`${text} \n\t`);
  const respellEntry = (spell: (typeof SPELLINGS)[number], entry: Entry): Entry => {
    // Bytes that only encode the written token again tell nothing more.
    const isWritten = entry.text !== undefined && (!entry.bytes || sameBytes(entry.bytes, utf8(entry.text)));
    const bytes = isWritten && spell(entry.text ?? "", text);
    return bytes ? { ...entry, bytes, text: tokenName(bytes) } : entry;
  };
  const countStrange = (spell: (typeof SPELLINGS)[number]) => {
    const tokens = positions.map(({ drawn }) => respellEntry(spell, drawn));
    const spelt = joinTokens(tokens.map(({ bytes, text }) => bytes ?? utf8(text ?? "")));
    return [...spelt].filter((sign) => !signs.has(sign)).length;
  };
  const [plain] = SPELLINGS;
  const best = countStrange(plain) === 0 ? plain : (least(SPELLINGS, countStrange) ?? plain);
  if (best === plain) return reply;
  return {
    ...reply,
    positions: positions.map(({ drawn, top }) => ({
      drawn: respellEntry(best, drawn),
      top: top.map((entry) => respellEntry(best, entry)),
    })),
  };
}
