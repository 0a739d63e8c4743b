import { PreTrainedTokenizer } from "@huggingface/transformers";
import type { Vocabulary } from "../../trace/text.ts";
import { nameTokens, type TokenizerJson, tokenBytes } from "../../trace/token-bytes.ts";

/** Llama 3.2's template would otherwise print today's date, and the same seed would give another run tomorrow. */
const TEMPLATE_DATE = "26 Jul 2024";
const PLACEHOLDER = "\uE000prompt\uE000";

/** Prompts to tokens, and tokens to their exact bytes. */
export class Tokenizer {
  private readonly bytes: Map<number, Uint8Array>;
  private readonly specials: string[];

  constructor(private readonly inner: PreTrainedTokenizer) {
    const json = inner._tokenizerJSON as TokenizerJson;
    this.bytes = tokenBytes(json);
    this.specials = (json.added_tokens ?? []).filter((token) => token.special).map((token) => token.content);
  }

  static fromJson(tokenizer: object, config: object): Tokenizer {
    return new Tokenizer(new PreTrainedTokenizer(tokenizer, config));
  }

  get size(): number {
    return this.bytes.size;
  }

  get endId(): number | undefined {
    return this.inner.eos_token_id;
  }

  /** Empty for the spare ids with which some models pad their vocabulary. */
  spellToken(id: number): Uint8Array {
    return this.bytes.get(id) ?? new Uint8Array(0);
  }

  vocabulary(): Vocabulary {
    return nameTokens(this.bytes);
  }

  /** A text that spells a control token stays text: it is encoded in parts, cut inside each such token. */
  private splitAtControlTokens(text: string): string[] {
    return this.specials
      .reduce((marked, special) => marked.replaceAll(special, () => special[0] + PLACEHOLDER + special.slice(1)), text)
      .split(PLACEHOLDER);
  }

  private readonly plain = (part: string) => this.inner.encode(part, { add_special_tokens: false });

  encodeText(text: string): number[] {
    return this.splitAtControlTokens(text).flatMap(this.plain);
  }

  /** The prompt as the user's turn in the model's chat template. A model that has none simply continues the text. */
  encodePrompt(text: string): number[] {
    const parts = this.splitAtControlTokens(text);
    if (!this.inner.chat_template) return [...this.inner.encode(parts[0]), ...parts.slice(1).flatMap(this.plain)];
    const options = { tokenize: false, add_generation_prompt: true, date_string: TEMPLATE_DATE } as const;
    const chat = this.inner.apply_chat_template([{ role: "user", content: parts.join(PLACEHOLDER) }], options);
    return chat.split(PLACEHOLDER).flatMap(this.plain);
  }
}
