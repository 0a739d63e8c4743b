import { PreTrainedTokenizer } from "@huggingface/transformers";
import { tokenName, utf8, type Vocabulary } from "../core/text.ts";

/** Llama 3.2's template would otherwise print today's date, and the same seed would give another run tomorrow. */
const TEMPLATE_DATE = "26 Jul 2024";
const PLACEHOLDER = "\uE000prompt\uE000";

interface TokenizerJson {
  decoder?: unknown;
  added_tokens?: { id: number; content: string; special?: boolean }[];
}

/** Byte-level BPE writes each byte as a printable character: itself, or else the next free one from U+0100 on. */
function byteAlphabet(): Map<string, number> {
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

/** Prompts to tokens, and tokens to their exact bytes, which `decode` of transformers.js would replace with U+FFFD. */
export class Tokenizer {
  private readonly bytes: Uint8Array[] = [];
  private readonly specials: string[];

  constructor(private readonly inner: PreTrainedTokenizer) {
    const { decoder, added_tokens: added = [] } = inner._tokenizerJSON as TokenizerJson;
    const alphabet = JSON.stringify(decoder ?? "").includes('"ByteLevel"') ? byteAlphabet() : undefined;
    for (const [piece, id] of inner.get_vocab()) {
      this.bytes[id] = alphabet
        ? new Uint8Array([...piece].map((c) => alphabet.get(c) ?? 0))
        : sentencePieceBytes(piece);
    }
    for (const { id, content } of added) this.bytes[id] = utf8(content);
    this.specials = added.filter((token) => token.special).map((token) => token.content);
  }

  static fromJson(tokenizer: object, config: object): Tokenizer {
    return new Tokenizer(new PreTrainedTokenizer(tokenizer, config));
  }

  get endId(): number | undefined {
    return this.inner.eos_token_id;
  }

  /** Empty for the spare ids with which some models pad their vocabulary. */
  bytesOf(id: number): Uint8Array {
    return this.bytes[id] ?? new Uint8Array(0);
  }

  vocabulary(): Vocabulary {
    const names: Vocabulary = new Map();
    for (const [id, bytes] of this.bytes.entries()) if (bytes) names.set(id, tokenName(bytes));
    return names;
  }

  /** A text that spells a control token stays text: it is encoded in parts, cut inside each such token. */
  private partsOf(text: string): string[] {
    return this.specials
      .reduce((marked, special) => marked.replaceAll(special, () => special[0] + PLACEHOLDER + special.slice(1)), text)
      .split(PLACEHOLDER);
  }

  private readonly plain = (part: string) => this.inner.encode(part, { add_special_tokens: false });

  encodeText(text: string): number[] {
    return this.partsOf(text).flatMap(this.plain);
  }

  /** The prompt as the user's turn in the model's chat template. A model that has none simply continues the text. */
  encodePrompt(text: string): number[] {
    const parts = this.partsOf(text);
    if (!this.inner.chat_template) return [...this.inner.encode(parts[0]), ...parts.slice(1).flatMap(this.plain)];
    const options = { tokenize: false, add_generation_prompt: true, date_string: TEMPLATE_DATE } as const;
    const chat = this.inner.apply_chat_template([{ role: "user", content: parts.join(PLACEHOLDER) }], options);
    return chat.split(PLACEHOLDER).flatMap(this.plain);
  }
}
