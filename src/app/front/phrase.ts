/** Words in the colour of p, of q or of the leak, a model's own words, or words that lead somewhere. */
export interface Marked {
  tone: "p" | "q" | "leak" | "plain" | "quoted" | "link";
  text: string;
}

/** A sentence that is computed from data, with some of its words marked. */
export type Phrase = (string | Marked)[];

const markAs =
  (tone: Marked["tone"]) =>
  (text: string): Marked => ({ tone, text });
export const inP = markAs("p");
export const inQ = markAs("q");
export const inLeak = markAs("leak");
export const strong = markAs("plain");
export const quoted = markAs("quoted");
export const linked = markAs("link");

/** A template tag that makes a phrase. */
export function say(words: TemplateStringsArray, ...parts: (string | number | Marked | Phrase)[]): Phrase {
  return words.flatMap((text, i) => {
    const part = parts[i] ?? [];
    return [text, typeof part === "number" ? `${part}` : part].flat();
  });
}
