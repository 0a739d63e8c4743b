// Self-BLEU (Zhu et al., 2018, "Texygen"): each text's BLEU, with all the other texts as its references.

/** As a string, it must have no comma. */
type Token = number | string;

const LONGEST_GRAM = 4;
/** Stands in for no matches, so that one length of n-gram cannot make the score 0. It is Texygen's smoothing. */
const EPSILON = 0.1;

function countGrams(tokens: Token[], n: number): Map<string, number> {
  const counts = new Map<string, number>();
  for (let i = 0; i + n <= tokens.length; i++) {
    const gram = tokens.slice(i, i + n).join();
    counts.set(gram, (counts.get(gram) ?? 0) + 1);
  }
  return counts;
}

/** For each text, how many of its n-grams another has too. Each counts at most as often as one other text has it. */
function countMatches(texts: Token[][], n: number): number[] {
  const counts = texts.map((tokens) => countGrams(tokens, n));
  // The most in any other text is the highest count, or for the text that has that, the second highest.
  const topTwo = new Map<string, [number, number]>();
  for (const own of counts) {
    for (const [gram, count] of own) {
      const [first, second] = topTwo.get(gram) ?? [0, 0];
      topTwo.set(gram, [Math.max(first, count), Math.max(second, Math.min(first, count))]);
    }
  }
  return counts.map((own) =>
    [...own].reduce((sum, [gram, count]) => sum + Math.min(count, topTwo.get(gram)?.[1] ?? 0), 0),
  );
}

/** Marks a text down for being shorter than the other text that is nearest in length, or of two such, the shorter. */
function brevityPenalty(length: number, others: number[]): number {
  const gap = (other: number) => Math.abs(other - length);
  const nearest = others.reduce((best, other) => ((gap(other) - gap(best) || other - best) < 0 ? other : best));
  return Math.min(1, Math.exp(1 - nearest / length));
}

/** From 0, for a text that shares no token with the others, to 1 for a copy. NaN for a lone text or an empty one. */
export function selfBleu(texts: Token[][]): number[] {
  if (texts.length < 2) return texts.map(() => Number.NaN);
  const matches = Array.from({ length: LONGEST_GRAM }, (_, i) => countMatches(texts, i + 1));
  const lengths = texts.map(({ length }) => length);
  return lengths.map((length, text) => {
    if (length === 0) return Number.NaN;
    if (matches[0][text] === 0) return 0;
    const precisions = matches.slice(0, length).map((found, i) => (found[text] || EPSILON) / (length - i));
    const product = precisions.reduce((all, precision) => all * precision);
    return brevityPenalty(length, lengths.toSpliced(text, 1)) * product ** (1 / precisions.length);
  });
}
