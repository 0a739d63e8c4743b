import { PreTrainedTokenizer } from "@huggingface/transformers";
import { tokenName, type Vocabulary } from "../../trace/text.ts";
import { nameTokens, type TokenizerJson, tokenBytes } from "../../trace/token-bytes.ts";
import { codePointName } from "../../util/format.ts";
import { shortHash } from "../../util/hash.ts";

/** Llama 3.2's template would otherwise print today's date, and the same seed would give another run tomorrow. */
const TEMPLATE_DATE = "26 Jul 2024";

/** Marks where to cut a text. It holds the text's own hash, so it cannot be part of the text. */
const makeCutMark = (text: string) => `\uE000${shortHash(text)}\uE000`;

/** Prompts to tokens, and tokens to their exact bytes. */
export class Tokenizer {
  private readonly bytes: Map<number, Uint8Array>;
  private readonly specials: string[];
  private readonly encodable = new Set<string>();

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
  private splitAtControlTokens(text: string, mark: string): string[] {
    return this.specials
      .reduce((marked, special) => marked.replaceAll(special, () => special[0] + mark + special.slice(1)), text)
      .split(mark);
  }

  private readonly plain = (part: string) => this.inner.encode(part, { add_special_tokens: false });

  /** A vocabulary may lack some bytes, as SmolLM2's does. The library would leave them out, or write its unknown token. */
  private checkEncodable(text: string, name: string): void {
    for (const [i, character] of [...text].entries()) {
      if (this.encodable.has(character)) continue;
      const spelled = tokenName(Uint8Array.from(this.plain(character).flatMap((id) => [...this.spellToken(id)])));
      // A tokenizer may put a space in front, or write the character in another of its Unicode forms.
      if (!spelled.normalize("NFKC").includes(character.normalize("NFKC"))) {
        throw new Error(
          `the model has no token for ${codePointName(character)}, which is character ${i + 1} of the ${name}; remove it`,
        );
      }
      this.encodable.add(character);
    }
  }

  encodeText(text: string): number[] {
    this.checkEncodable(text, "response");
    return this.splitAtControlTokens(text, makeCutMark(text)).flatMap(this.plain);
  }

  /** The prompt as the user's turn in the model's chat template. A model that has none simply continues the text. */
  encodePrompt(text: string): number[] {
    this.checkEncodable(text, "prompt");
    const mark = makeCutMark(text);
    const parts = this.splitAtControlTokens(text, mark);
    if (!this.inner.chat_template) return [...this.inner.encode(parts[0]), ...parts.slice(1).flatMap(this.plain)];
    const options = { tokenize: false, add_generation_prompt: true, date_string: TEMPLATE_DATE } as const;
    const chat = this.inner.apply_chat_template([{ role: "user", content: parts.join(mark) }], options);
    return chat.split(mark).flatMap(this.plain);
  }
}
