import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readTokenizer } from "../src/models/convert/checkpoint.ts";
import { LiveModel } from "../src/models/runtime/live-model.ts";
import { Tokenizer } from "../src/models/runtime/tokenizer.ts";
import { shownTokenTexts, spellText } from "../src/trace/text.ts";
import { cli } from "./support/cli.ts";
import { CHECKPOINT, scratch } from "./support/paths.ts";

const files = readTokenizer(CHECKPOINT);
const tokenizer = Tokenizer.fromJson(files.tokenizer, files.config);
const toTrace = (ids: number[]) => ({ steps: ids.map((id) => ({ bytes: tokenizer.spellToken(id) })), end: "length" });
const show = (text: string) => shownTokenTexts(toTrace(tokenizer.encodeText(text)));

test.each(["🇫🇷", "👍🏽", "❤️", "👩‍👩‍👧", "e\u0301", "कि"])(
  "%s is shown whole, by the token that completes it",
  (sign) => {
    const shown = show(sign);
    expect(shown.length).toBeGreaterThan(1);
    expect(shown).toEqual([...new Array(shown.length - 1).fill(""), sign]);
  },
);

test("neighbouring flags stay apart, and plain tokens show their own text", () => {
  expect(show("Go to🇫🇷🇩🇪 now").filter(Boolean)).toEqual(["Go", " to", "🇫🇷", "🇩🇪", " now"]);
  expect(shownTokenTexts(toTrace(["\r", "\n"].flatMap((text) => tokenizer.encodeText(text))))).toEqual(["\r", "\n"]);
});

test("any text is either encoded and shown in full, or refused", () => {
  const piece = fc.oneof(
    fc.string({ unit: "grapheme", maxLength: 3 }),
    fc.string({ unit: "binary-ascii", maxLength: 3 }),
    fc.constantFrom("<|im_end|>", "\uE000prompt\uE000", "\uFEFF", "\r\n"),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join("");
      // biome-ignore lint/suspicious/noControlCharactersInRegex: SmolLM2 has no token for these
      if (/[\x04\x06\x13\x14\x16\x1d]/.test(text)) return void expect(() => show(text)).toThrow("has no token for");
      expect(show(text).join("")).toBe(text);
      expect(spellText(toTrace(tokenizer.encodePrompt(text)))).toContain(text);
    }),
  );
});

test.each([
  ["\u0004", "U+0004, which is character 1"],
  ["🦊 a\u001db", "U+001D, which is character 4"],
  ["a\u{40000}", "U+40000, which is character 2"],
  ["a\ud800", "U+D800, which is character 2"],
])("Live refuses %j by naming the character, and keeps its model", async (text, named) => {
  const live = new LiveModel({ tokenizer, contextLength: 100 });
  const refusal = (part: string) => ({ name: "Refusal", message: expect.stringContaining(`${named} of the ${part}`) });
  await expect(live.score("Hello", text, [])).rejects.toMatchObject(refusal("response"));
  await expect(live.next(text, 10, [])).rejects.toMatchObject(refusal("prompt"));
});

test("a text's start is refused only for its own characters", () => {
  const text = "One two\u0006 three four";
  expect(tokenizer.spellTokens(tokenizer.encodeText(text, { name: "text", most: 2 }))).toBe("One two");
  expect(() => tokenizer.encodeText(text, { name: "text", most: 3 })).toThrow(
    "U+0006, which is character 8 of the text",
  );
});

test("a tokenizer that adds a space, or has an unknown token, is refused only what it cannot spell", () => {
  const spaces = { type: "Metaspace", replacement: "▁", prepend_scheme: "always" };
  const model = { type: "BPE", unk_token: "<unk>", vocab: { "<unk>": 0, "▁": 1, a: 2, Å: 3 }, merges: [] };
  const parts = { normalizer: { type: "NFC" }, pre_tokenizer: spaces, post_processor: null, decoder: spaces };
  const small = Tokenizer.fromJson({ added_tokens: [], ...parts, model }, {});
  expect(small.encodeText("a \u212B")).toEqual([1, 2, 1, 3]);
  expect(() => small.encodeText("aé")).toThrow("no token for U+00E9");
});

test("capture names the line of a prompt that the model cannot read", async () => {
  const prompts = join(scratch(), "prompts.jsonl");
  writeFileSync(prompts, '{"id":"a","text":"Fine"}\n{"id":"b","text":"End\\u0004"}\n');
  const { code, stderr } = await cli(["capture", "--model", CHECKPOINT, "--prompts", prompts, "--out", scratch()]);
  expect(code).toBe(1);
  expect(stderr).toContain("line 2: the model has no token for U+0004, which is character 4 of the prompt");
});
