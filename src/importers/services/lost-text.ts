// What a token loses when it is decoded alone is taken from the reply's whole text.
import { tokenName } from "../../trace/text.ts";
import { utf8 } from "../../util/strings.ts";

const NOTHING = new Uint8Array(0);

/** A SentencePiece token loses its leading space, as in SGLang and many releases of vLLM. Then no word has one. */
export function restoreSpaces(tokens: Uint8Array[], text: string): Uint8Array[] {
  const names = tokens.map(tokenName);
  if (names.some((name) => / \S|\S /.test(name))) return tokens;
  let place = 0;
  return names.map((name, i) => {
    const found = text.indexOf(name, place);
    if (found < 0 || name.includes("\uFFFD")) return tokens[i];
    const skipped = text.slice(place, found);
    place = found + name.length;
    return /^ +$/.test(skipped) ? utf8(skipped + name) : tokens[i];
  });
}

/**
 * Several services give part of a character as U+FFFD, or as nothing. What such a run of tokens spells is then taken
 * from the whole text, between the sound tokens around it, and goes to the run's last. Tokens that do not fit the text
 * are left as they are.
 */
export function repairSplitCharacters(tokens: Uint8Array[], text: string): Uint8Array[] {
  const names = tokens.map(tokenName);
  const isLost = (i: number) => names[i] === "" || names[i].includes("\uFFFD");
  const mended = [...tokens];
  let place = 0;
  for (let start = 0; start < names.length; ) {
    let [sound, end] = [start, start];
    while (sound < names.length && isLost(sound)) sound++;
    for (end = sound; end < names.length && !isLost(end); ) end++;
    const anchor = names.slice(sound, end).join("");
    // A lost run holds a character past ASCII, so the anchor cannot stand before that one has ended.
    const wide = /[^\0-\x7f]/gu;
    wide.lastIndex = place;
    const holdsPart = names.slice(start, sound).some(Boolean) || !text.startsWith(anchor, place);
    const earliest = sound > start && holdsPart && wide.exec(text) ? wide.lastIndex : place;
    const found = end === names.length ? text.length - anchor.length : text.indexOf(anchor, earliest);
    if (found < earliest || !text.startsWith(anchor, found) || (sound === start && found > place)) return tokens;
    mended.fill(NOTHING, start, sound);
    if (sound > start) mended[sound - 1] = utf8(text.slice(place, found));
    [place, start] = [found + anchor.length, end];
  }
  return mended;
}
