import { sameBytes, utf8 } from "../util/strings.ts";
import type { Step, Trace } from "./trace.ts";

/** All of a trace that its text follows from. */
type Spelled = Pick<Trace, "end"> & { steps: Pick<Step, "bytes">[] };

/** Token names by id. */
export type Vocabulary = Map<number, string>;

// A byte-order mark that a model draws is a token like any other, so the decoders keep it.
const decoder = () => new TextDecoder("utf-8", { ignoreBOM: true });
const shared = decoder();

/** A token's name: its text, or where it holds part of a character, its bytes as in `<0xE2><0x80>`. */
export function tokenName(bytes: Uint8Array): string {
  const text = shared.decode(bytes);
  if (!text.includes("\uFFFD") || sameBytes(utf8(text), bytes)) return text;
  const spell = (byte: number) => (byte < 0x80 ? String.fromCharCode(byte) : `<0x${byte.toString(16).toUpperCase()}>`);
  return Array.from(bytes, spell).join("");
}

/** The drawn token's name. Its step's bytes may also hold tokens before it that a source gave no candidates for. */
export const drawnName = ({ id, bytes, names }: Step) => names?.[id] ?? tokenName(bytes);

/**
 * What each token adds to the text. A character that is split over tokens goes to the one that completes it, and the
 * end token adds nothing.
 */
export function tokenTexts({ steps, end }: Spelled): string[] {
  const stream = decoder();
  const written = end === "eos" ? steps.length - 1 : steps.length;
  // While a trace is still being written, its last character may yet be completed.
  const open = (i: number) => i < written - 1 || end === undefined;
  return steps.map((step, i) => (i < written ? stream.decode(step.bytes, { stream: open(i) }) : ""));
}

const graphemes = new Intl.Segmenter();

/**
 * What each token shows on a page. Several characters that are drawn as one, such as a flag or a letter with its
 * accent, go together to the token that completes them.
 */
export function shownTokenTexts(trace: Spelled): string[] {
  const texts = tokenTexts(trace);
  const whole = texts.join("");
  const segments = graphemes.segment(whole);
  let written = 0;
  const cuts = texts.map((text) => {
    written += text.length;
    const next = segments.containing(written);
    // Unicode counts these two as one, but each has a sign of its own.
    return next && next.segment !== "\r\n" ? next.index : written;
  });
  return cuts.map((cut, i) => whole.slice(cuts[i - 1] ?? 0, cut));
}

export function spellText(trace: Spelled): string {
  return tokenTexts(trace).join("");
}
