// What must be true of any reply, whatever its shape. `survey.ts` has what must be true of replies together.
import { max, min, sum } from "d3-array";
import { quote } from "../../util/errors.ts";
import type { Entry, Position, Reply } from "./reply.ts";
import { joinTokens } from "./spellings.ts";
import { findDrawn } from "./steps.ts";

/** The ways to write a probability, each as the function that makes it a natural logarithm. */
const SCALES = {
  ln: (value: number) => value,
  log2: (value: number) => value * Math.LN2,
  log10: (value: number) => value * Math.LN10,
  negated: (value: number) => -value,
  plain: Math.log,
};
export type Scale = keyof typeof SCALES;

/** Log-probabilities that were computed in bfloat16 add up to a few hundredths more than 1. */
const MOST_MASS = 1.1;

const listValues = ({ top }: Position) => top.flatMap(({ value }) => value ?? []);

/**
 * Undefined if some position's probabilities add up to more than `most`. Otherwise, how many positions add up to
 * nearly 1, and how many of those have no clear favourite, which a wrong scale would not bring about.
 */
function weigh(positions: Position[], scale: Scale, most = 1.02) {
  const counts = { full: 0, telling: 0 };
  for (const { top } of positions) {
    let [mass, largest] = [0, 0];
    for (const { value } of top) {
      const share = value === null ? 0 : Math.exp(SCALES[scale](value));
      mass += share;
      largest = Math.max(largest, share);
    }
    if (!(mass <= most)) return undefined;
    counts.full += Number(mass > 0.95);
    counts.telling += Number(mass > 0.95 && largest < 0.8);
  }
  return counts;
}

/** The scale of a reply's values, if they settle it. */
export function findScale({ positions }: Reply): Scale | undefined {
  const natural = weigh(positions, "ln", MOST_MASS);
  if (natural?.telling) return "ln";
  // Logarithms to base 2 never add up to too much, so they show only over many positions.
  if (natural) return (weigh(positions, "log2")?.telling ?? 0) >= 8 ? "log2" : undefined;
  if (weigh(positions, "plain")) return "plain";
  if (weigh(positions, "negated")?.full) return "negated";
  return weigh(positions, "log10")?.telling ? "log10" : undefined;
}

function mapValues(reply: Reply, change: (value: number) => number): Reply {
  const mapEntry = (entry: Entry) => {
    const value = entry.value === null ? Number.NaN : change(entry.value);
    return { ...entry, value: Number.isFinite(value) ? value : null };
  };
  const positions = reply.positions.map(({ drawn, top }) => ({ drawn: mapEntry(drawn), top: top.map(mapEntry) }));
  return { ...reply, positions };
}

export const rescale = (reply: Reply, scale: Scale = "ln") =>
  scale === "ln" ? reply : mapValues(reply, SCALES[scale]);

/** Some servers raise small probabilities to a floor, as KoboldCpp does to 10⁻⁴. Those values are unknown. */
export function hideFloor(reply: Reply): Reply {
  const lowest = reply.positions.flatMap((position) => min(listValues(position)) ?? []);
  const floor = min(lowest) ?? 0;
  const isRound = [1e-4, 1e-5, 1e-6].some((share) => Math.abs(floor - Math.log(share)) < 2e-5);
  const isFloor = isRound && (reply.masked || lowest.filter((value) => value === floor).length > 1);
  return isFloor ? mapValues(reply, (value) => (value <= floor ? Number.NaN : value)) : reply;
}

/** Whether candidates are often masked while the others share all the mass, as they do after a cut. */
export function showsMasks({ positions }: Reply): boolean {
  const masked = positions
    .filter(({ top }) => top.some(({ value }) => value === null))
    .map(listValues)
    // Far enough down, a probability is 0 in 32 bits with no cut at all.
    .filter((values) => sum(values, Math.exp) > 0.99 && (min(values) ?? 0) > -60);
  return masked.length >= positions.length / 4 && masked.some((values) => values.length > 1);
}

export function checkMass({ positions }: Reply): void {
  if (weigh(positions, "ln", MOST_MASS)) return;
  // Logits may stand in the field of log-probabilities. They are positive somewhere, or shifted to a top of 0.
  const tops = positions.flatMap((position) => max(listValues(position)) ?? []);
  if (tops.some((top) => top > 0.01) || tops.every((top) => top === 0)) return;
  const masses = positions.map((position) => sum(listValues(position), Math.exp));
  const at = masses.findIndex((mass) => mass > MOST_MASS);
  throw new Error(
    `token ${at}: its probabilities add up to ${masses[at].toFixed(2)}; if the values are logits, give --values raw or --values tempered`,
  );
}

/** A drawn token that is likelier than the last candidate must be among them. */
export function checkCandidates({ positions, outsider, merged }: Reply): void {
  const isAstray = (position: Position) => {
    const { drawn, top } = position;
    const last = min(top, ({ value }) => value) ?? Infinity;
    const isMerged = merged && top.some(({ text }) => text === drawn.text);
    return (drawn.value ?? -Infinity) > last + 0.1 && !isMerged && findDrawn(position, outsider) < 0;
  };
  const astray = positions.filter(isAstray);
  // One such token is simply put among the candidates. A fault of the source shows in many.
  if (astray.length <= positions.length / 10) return;
  throw new Error(
    `token ${positions.indexOf(astray[0])}: it is likelier than candidates that are listed without it, so they are another position's`,
  );
}

function isSubsequence(part: string, whole: string): boolean {
  let found = 0;
  for (let i = 0; i < whole.length && found < part.length; i++) if (whole[i] === part[found]) found++;
  return found === part.length;
}

/** The tokens may hold more than the text, such as reasoning or a stop string, or less, but nothing in its place. */
export function checkText({ text, positions, written = 0 }: Reply, tokens: Uint8Array[]): void {
  const spelt = joinTokens(tokens);
  if (!text || spelt === text) return;
  const lost = spelt.split("\uFFFD").length - 1 + tokens.slice(0, -1).filter(({ length }) => length === 0).length;
  const signs = new Set(spelt);
  const absent = [...text].filter((sign) => sign.trim() && !signs.has(sign)).length;
  // Only ASCII is compared where lost parts of characters can account for all that the tokens lack.
  const losesCharacters = lost > 0 && absent <= lost + Math.max(0, written - positions.length);
  const reduce = (given: string) => given.replace(losesCharacters ? /[^!-~]/g : /[\s\uFFFD]/g, "");
  const withoutControls = spelt.replace(/<[^<>\s]+>/g, "");
  if (isSubsequence(reduce(text), reduce(spelt)) || isSubsequence(reduce(withoutControls), reduce(text))) return;
  // A reply that is known to lack tokens may hold both more and less.
  const words = text.split(/\s+/);
  if (written > positions.length && words.filter((word) => spelt.includes(word)).length > 0.8 * words.length) return;
  const from = Math.max(0, text.split("").findIndex((unit, i) => unit !== spelt[i]) - 20);
  throw new Error(
    `its tokens spell ${quote(spelt.slice(from))} where its text has ${quote(text.slice(from))}, so they are not the ones that were drawn`,
  );
}
