const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/** Under this a double has lost its digits. */
const SMALLEST = 1e-300;
export const ALMOST_ONE = 1 - Number.EPSILON;

function scientific(value: number): string {
  if (value < SMALLEST) return "<10⁻³⁰⁰";
  const [digit, exponent] = value.toExponential(0).split("e-");
  return `${digit}×10⁻${exponent.replace(/\d/g, (d) => SUPERSCRIPTS[Number(d)])}`;
}

const grouped = new Intl.NumberFormat("en");

export function count(value: number): string {
  return grouped.format(value);
}

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function ordinal(rank: number): string {
  const teen = Math.floor(rank / 10) % 10 === 1;
  return count(rank) + ((!teen && ["th", "st", "nd", "rd"][rank % 10]) || "th");
}

/** A probability. A small one is printed as it is, never as 0, and one that is nearly 1 never as 100%. */
export function percent(share: number): string {
  if (Number.isNaN(share)) return "–";
  if (share === 0 || share === 1) return `${100 * share}%`;
  if (share < 1e-5) return `${scientific(100 * share)}%`;
  if (share < 0.0995) return `${(100 * share).toPrecision(share < 0.001 ? 1 : 2)}%`;
  if (share <= 0.9005) return `${Math.round(100 * share)}%`;
  if (share > 0.99999) return ">99.999%";
  // As many decimals as the rest has, so that the two add up.
  const decimals =
    percent(1 - share)
      .split(".")[1]
      ?.indexOf("%") ?? 0;
  return `${(100 * share).toFixed(decimals)}%`;
}

/** For a room or a newcomer, who would read a power of ten as a large number. */
export function plainPercent(share: number): string {
  return share > 0 && share < 1e-5 ? "<0.001%" : percent(share);
}

/** What is left of 1 without `share`. */
export function percentWithout(share: number): string {
  return percent(share === 0 ? 1 : Math.min(1 - share, ALMOST_ONE));
}

/** One token's probability, which is never truly 0 or 1. */
export function tokenPercent(share: number): string {
  return percent(Math.min(ALMOST_ONE, Math.max(share, Number.MIN_VALUE)));
}

/** A token's probability in q, which is 0 or 1 only where truncation leaves it out, or leaves `kept` = 1. */
export function drawChance(share: number, kept: number): string {
  return share === 0 ? "cut" : kept === 1 ? "100%" : tokenPercent(share);
}

/** Any number, to three digits; one just under 1 gets as many as tell it from 1, up to five. */
export function quantity(value: number): string {
  if (Number.isNaN(value)) return "–";
  const size = Math.abs(value);
  const digits =
    size >= 1000
      ? count(Math.round(size))
      : size > 0 && size < 1e-3
        ? scientific(size)
        : `${Number(size.toPrecision(size > 0.999 && size < 1 ? 5 : 3))}`;
  return (value < 0 ? "−" : "") + digits;
}

const SIGNS: Record<string, string> = { " ": "␣", "\n": "↵", "\t": "⇥", "\r": "␍" };

/** A token's name with its spaces, line breaks and invisible characters made visible. */
export function visible(name: string): string {
  return name.replace(/[\p{Z}\p{C}\p{Variation_Selector}]/gu, (c) => SIGNS[c] ?? `‹${codePointName(c)}›`) || "∅";
}

/** As in `U+00A0`. */
export function codePointName(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** The text with each equation, such as "T = 1.5", kept on one line. */
export const keepEquationsWhole = (text: string) => text.replaceAll(" = ", "\u00A0=\u00A0");

export function megabytes(bytes: number): string {
  return `${count(Math.ceil(bytes / 1e6))} MB`;
}

/** As in "a, b and c". */
export const listNames = (names: string[]) => new Intl.ListFormat("en-GB").format(names);
