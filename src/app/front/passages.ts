// The texts that the first screen slides through, as words, and what it says of them. It speaks of no token, p or q.
import { greatest, groups } from "d3";
import { findApart } from "../../metrics/apart.ts";
import { type Lens, markOutsideDraws } from "../../metrics/inspection.ts";
import { hasTail } from "../../metrics/kernel.ts";
import type { Condition } from "../../trace/condition.ts";
import { arePlain, setupName } from "../../trace/setups.ts";
import { shownTokenTexts, tokenName } from "../../trace/text.ts";
import { rankInScope, type Trace } from "../../trace/trace.ts";
import { count, ordinal, plural, visible } from "../../util/format.ts";
import { pickPlainest } from "../explore/recordings.ts";
import { inLeak, linked, type Phrase, quoted, say } from "./phrase.ts";

export interface Word {
  /** With the spaces around it. */
  text: string;
  /** The token that stands for it: the farthest of those from outside the plausible set, or else its first. */
  position: number;
  isLongShot: boolean;
}

export interface Passage {
  trace: Trace;
  lens: Lens;
  words: Word[];
  /** The index of the word at which it comes apart. */
  apartAt?: number;
}

const UNSPACED_SCRIPT = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const hasInk = (text: string) => /\S/.test(text);

/** The positions of each word's tokens. */
function groupIntoWords(texts: string[]): number[][] {
  const words: number[][] = [];
  let written = "";
  texts.forEach((text, position) => {
    const isBreak = /\s$/.test(written) || /^\s/.test(text) || UNSPACED_SCRIPT.test(text);
    if (position === 0 || (isBreak && hasInk(written) && hasInk(text))) {
      words.push([]);
      written = "";
    }
    words[words.length - 1].push(position);
    written += text;
  });
  return words;
}

function readPassage(trace: Trace, lens: Lens): Passage {
  const texts = shownTokenTexts(trace);
  const outside = markOutsideDraws(trace, lens);
  const grouped = groupIntoWords(texts);
  const words = grouped.map((positions): Word => {
    const inked = positions.filter((position) => hasInk(texts[position]));
    const farthest = greatest(
      inked.filter((position) => outside[position]),
      (position) => rankInScope(trace.steps[position], lens.scope),
    );
    return {
      text: positions.map((position) => texts[position]).join(""),
      position: farthest ?? inked[0] ?? positions[0],
      isLongShot: farthest !== undefined,
    };
  });
  const apart = findApart(trace);
  return { trace, lens, words, apartAt: apart === undefined ? apart : grouped.findIndex((own) => own.includes(apart)) };
}

/** One of a prompt's texts for each temperature, coolest first. */
export function listPassages(traces: Trace[]): Passage[] {
  const plainest = groups(pickPlainest(traces), ({ temperature }) => temperature).map(([, [first]]) => first);
  const lens: Lens = { scope: plainest.every(hasTail) ? "full" : "head", alpha: 90 };
  return plainest.sort((a, b) => a.temperature - b.temperature).map((trace) => readPassage(trace, lens));
}

export function describePassage({ words, apartAt }: Passage): Phrase {
  const longShots = words.filter(({ isLongShot }) => isLongShot).length;
  const tally =
    longShots === 0
      ? say`${plural(words.length, "word")}, and ${inLeak("no long shot")} among them.`
      : say`${plural(words.length, "word")}, with ${inLeak(plural(longShots, "long shot"))}.`;
  return apartAt === undefined ? tally : say`${tally} It comes apart at ${linked(`word ${count(apartAt + 1)}`)}.`;
}

/** Which model and cut are shown, as a sentence to put before others. Empty where a study has one model and no cut. */
export function nameSetup(shown: Condition, all: Condition[] = []): string {
  return arePlain([shown, ...all]) ? "" : `Shown here: ${setupName(shown, [shown, ...all])}. `;
}

/** A token in a sentence. Its leading space goes without saying. */
export const quoteToken = (name: string) => quoted(visible(name.replace(/^ (?=\S)/, "")));

/** The caption of the odds at one of a passage's tokens. */
export function describeChoice({ trace }: Passage, position: number): Phrase {
  const { bytes, rank, head, picked } = trace.steps[position];
  const where = position === 0 ? "For its first word" : "At the framed word";
  const verb = trace.origin === "supplied" || picked ? "was given" : "picked";
  const place =
    rank === null ? `not among its top ${head.length}` : rank === 1 ? "its favourite" : `its ${ordinal(rank)} choice`;
  return say`${where}, it ${verb} ${quoteToken(tokenName(bytes))}, ${place}.`;
}
