// This must not import transformers.js, which loads ONNX Runtime, and so fails where that has no build.
import { Tokenizer as Encoder } from "@huggingface/tokenizers";
import type { Framing } from "../../trace/framing.ts";
import { checkPromptText } from "../../trace/limits.ts";
import { spellText, tokenName, type Vocabulary } from "../../trace/text.ts";
import { nameTokens, type TokenizerJson, tokenBytes } from "../../trace/token-bytes.ts";
import { codePointName } from "../../util/format.ts";
import { shortHash } from "../../util/hash.ts";
import { asObject } from "../../util/json.ts";
import { checkSystemTurn, type RenderChat, readChatTemplate, readControlToken } from "./chat-template.ts";

/** Marks where to cut a text. It holds the text's own hash, so it cannot be part of the text. */
const makeCutMark = (text: string) => `\uE000${shortHash(text)}\uE000`;

interface TextOptions {
  /** What a message calls the text. */
  name?: string;
  /** How many of its first tokens are wanted. What lies past those need not be encodable. */
  most?: number;
  /** What the model is shown before it. */
  before?: string;
}

/** Prompts to tokens, and tokens to their exact bytes. */
export class Tokenizer {
  readonly endId: number | undefined;
  private readonly renderChat: RenderChat | undefined;
  private readonly bytes: Map<number, Uint8Array>;
  private readonly specials: string[];
  private readonly encodable = new Set<string>();

  constructor(
    json: TokenizerJson,
    config: object,
    private readonly inner: Pick<Encoder, "encode" | "token_to_id">,
  ) {
    const end = readControlToken(asObject(config), "eos_token");
    this.endId = end ? inner.token_to_id(end) : undefined;
    this.renderChat = readChatTemplate(asObject(config));
    this.bytes = tokenBytes(json);
    this.specials = (json.added_tokens ?? []).filter((token) => token.special).map((token) => token.content);
  }

  static fromJson(tokenizer: object, config: object): Tokenizer {
    return new Tokenizer(tokenizer as TokenizerJson, config, new Encoder(tokenizer, config));
  }

  get size(): number {
    return this.bytes.size;
  }

  /** Empty for the spare ids with which some models pad their vocabulary. */
  spellToken(id: number): Uint8Array {
    return this.bytes.get(id) ?? new Uint8Array(0);
  }

  /** The text that these tokens spell, control tokens included. */
  spellTokens(ids: readonly number[]): string {
    return spellText({ steps: ids.map((id) => ({ bytes: this.spellToken(id) })), end: "length" });
  }

  vocabulary(): Vocabulary {
    return nameTokens(this.bytes);
  }

  /** A text that spells a control token stays text: it is encoded in parts, cut inside each such token. */
  private markControlTokens(text: string, mark: string): string {
    return this.specials.reduce(
      (marked, special) => marked.replaceAll(special, () => special[0] + mark + special.slice(1)),
      text,
    );
  }

  private readonly plain = (part: string) => this.inner.encode(part, { add_special_tokens: false }).ids;

  /** SentencePiece puts a space before each text that it encodes. So this part follows a line break, which is dropped. */
  private readonly continued = (part: string) => this.plain(`\n${part}`).slice(this.plain("\n").length);

  private encodeMarked(marked: string, mark: string, encodeFirst = this.plain): number[] {
    const [first, ...rest] = marked.split(mark);
    return [...encodeFirst(first), ...rest.flatMap(this.continued)];
  }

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

  /** A text keeps the space that SentencePiece puts before it only where nothing else parts it from what is `before`. */
  encodeText(text: string, { name = "response", most = Number.POSITIVE_INFINITY, before = "" }: TextOptions = {}) {
    const addsSpace = this.spellTokens(this.plain("a")).startsWith(" ");
    const isParted = /\s$/.test(before) || /^\s/.test(text);
    const mark = makeCutMark(text);
    const encodeFirst = addsSpace && isParted ? this.continued : this.plain;
    const whole = this.encodeMarked(this.markControlTokens(text, mark), mark, encodeFirst);
    const tokens = whole.slice(0, most);
    const read = whole.length > most ? [...text].slice(0, [...this.spellTokens(tokens)].length).join("") : text;
    this.checkEncodable(read, name);
    return tokens;
  }

  /** Refuses a system prompt that would not reach the model whole. */
  checkFraming({ system_prompt: system }: Framing): void {
    if (!system) return;
    this.checkEncodable(checkPromptText(system, "system prompt"), "system prompt");
    checkSystemTurn(this.renderChat);
  }

  /** The prompt as the user's turn in the model's chat template. A model that has none simply continues the text. */
  encodePrompt(text: string, framing: Framing = {}): number[] {
    this.checkFraming(framing);
    this.checkEncodable(text, "prompt");
    const { system_prompt: system = "", raw_prompt: raw } = framing;
    const mark = makeCutMark(system + text);
    const user = this.markControlTokens(text, mark);
    // A template writes the token that begins a text, where the model has one. Without a template, the tokenizer does.
    if (raw || !this.renderChat) return this.encodeMarked(user, mark, (first) => this.inner.encode(first).ids);
    return this.encodeMarked(this.renderChat(user, this.markControlTokens(system, mark)), mark);
  }
}

/** A prompt's tokens, if the model has room for them and the reply. */
export function contextFor(
  tokenizer: Tokenizer,
  limit: number,
  prompt: string,
  maxNewTokens: number,
  framing?: Framing,
): number[] {
  const context = tokenizer.encodePrompt(checkPromptText(prompt), framing);
  if (context.length + maxNewTokens > limit) {
    throw new Error(
      `the prompt takes ${context.length} tokens; with ${maxNewTokens} new ones that is past the model's limit of ${limit}`,
    );
  }
  return context;
}
