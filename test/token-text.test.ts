import fc from "fast-check";
import { expect, test } from "vitest";
import { tokenName, tokenTexts } from "../src/trace/text.ts";
import { utf8 } from "../src/util/strings.ts";

test("part of a character is named by its bytes", () => {
  expect(tokenName(Uint8Array.of(32, 0xe2, 0x80))).toBe(" <0xE2><0x80>");
});

test("a text reads the same wherever tokens cut its bytes, and the end token adds nothing", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.array(fc.nat(60)), (rest, cuts) => {
      const text = `\uFEFF${rest}`;
      const bytes = utf8(text);
      const edges = [0, ...cuts.sort((a, b) => a - b), 1e6];
      const steps = [...edges.slice(1).map((end, i) => bytes.slice(edges[i], end)), utf8("</s>")].map((b) => ({
        bytes: b,
      }));
      expect(tokenTexts({ steps, end: "eos" }).join("")).toBe(text);
    }),
  );
});
