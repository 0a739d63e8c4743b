import { quote } from "../util/errors.ts";
import { utf8 } from "../util/strings.ts";
import { tokenName, type Vocabulary } from "./text.ts";

/** The parts of a Hugging Face `tokenizer.json` that spell its tokens. */
export interface TokenizerJson {
  decoder?: unknown;
  added_tokens?: { id: number; content: string; special?: boolean }[];
  /** A Unigram model lists its pieces, each with a score. The others map pieces to ids. */
  model: { vocab: Record<string, number> | [piece: string, score: number][] };
}

/** Byte-level BPE writes each byte as a printable character: itself, or else the next free one from U+0100 on. */
export function byteAlphabet(): Map<string, number> {
  const alphabet = new Map<string, number>();
  let spare = 256;
  for (let byte = 0; byte < 256; byte++) {
    const printable = (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
    alphabet.set(String.fromCharCode(printable ? byte : spare++), byte);
  }
  return alphabet;
}

/** SentencePiece writes a space as ▁, and a lone byte as `<0x0A>`. */
function sentencePieceBytes(piece: string): Uint8Array {
  const byte = /^<0x([0-9A-F]{2})>$/.exec(piece);
  return byte ? Uint8Array.of(Number.parseInt(byte[1], 16)) : utf8(piece.replaceAll("▁", " "));
}

/** Every token's exact bytes by id, which a tokenizer's own `decode` would replace with U+FFFD. */
export function tokenBytes({ decoder, added_tokens: added = [], model }: TokenizerJson): Map<number, Uint8Array> {
  if (!model?.vocab) throw new Error("this tokenizer has no vocabulary");
  const alphabet = JSON.stringify(decoder ?? "").includes('"ByteLevel"') ? byteAlphabet() : undefined;
  const { vocab } = model;
  const pieces = Array.isArray(vocab) ? vocab.map(([piece], id) => [piece, id] as const) : Object.entries(vocab);
  const bytes = new Map<number, Uint8Array>();
  for (const [piece, id] of pieces) {
    bytes.set(id, alphabet ? new Uint8Array([...piece].map((c) => alphabet.get(c) ?? 0)) : sentencePieceBytes(piece));
  }
  for (const { id, content } of added) bytes.set(id, utf8(content));
  return bytes;
}

/** Refuses a tokenizer that contradicts a file. Only plain text is compared: sources spell all else in ways of their own. */
export function checkSpelling(id: number, exact: Uint8Array | undefined, stated: unknown): void {
  if (!exact || typeof stated !== "string") return;
  const [own, given] = [tokenName(exact), stated.replace(/^[Ġ▁]+/, "")].map((name) => name.trim());
  if (own !== given && [own, given].every((name) => /^[!-~]+$/.test(name)) && !/<0x|\\x/.test(own + given)) {
    throw new Error(
      `token ${id} is ${quote(stated)} here, but ${quote(own)} in the tokenizer, which must be another model's`,
    );
  }
}

export function nameTokens(bytes: Map<number, Uint8Array>): Vocabulary {
  return new Map(Array.from(bytes, ([id, own]) => [id, tokenName(own)]));
}
