// A reply's positions as the steps of trace JSONL.
import { concatBytes } from "@noble/hashes/utils.js";
import { minIndex, sum } from "d3-array";
import { tokenName } from "../../trace/text.ts";
import { checkSpelling } from "../../trace/token-bytes.ts";
import { FIRST_SYNTHETIC_ID, type Missing } from "../../trace/trace.ts";
import { withErrorContext } from "../../util/errors.ts";
import { utf8 } from "../../util/strings.ts";
import type { StepJson } from "../trace-jsonl/schema.ts";
import type { StepContext } from "../trace-jsonl/step.ts";
import { repairSplitCharacters, restoreSpaces } from "./lost-text.ts";
import { type Entry, NO_CANDIDATES, type Position, type Reply } from "./reply.ts";

/** One token's value may be printed twice with different rounding. */
const ROUNDING = 0.01;

export const entryName = ({ bytes, text }: Entry) => (bytes ? tokenName(bytes) : text);

/** Numbers for candidates that came without ids. Two of one position that are spelt alike get different ones. */
export class SyntheticIds {
  private readonly byName = new Map<string | undefined, number[]>();
  private next = FIRST_SYNTHETIC_ID;

  assign(names: (string | undefined)[]): number[] {
    const seen = new Map<number[], number>();
    return names.map((name) => {
      const ids = this.byName.get(name) ?? [];
      const nth = seen.get(ids) ?? 0;
      seen.set(ids, nth + 1);
      if (nth === ids.length && ids.push(this.next++) === 1) this.byName.set(name, ids);
      return ids[nth];
    });
  }
}

/** The drawn token's place in the list, or −1. Without ids it is known by its value; its text only settles a tie. */
export function findDrawn({ drawn, top }: Position, outsider: Reply["outsider"]): number {
  if (drawn.id !== undefined && top[0]?.id !== undefined) return top.findIndex(({ id }) => id === drawn.id);
  if (drawn.value === null) return -1;
  const gap = ({ value }: Entry) => (value === null ? Infinity : Math.abs(value - (drawn.value ?? 0)));
  const alike = minIndex(top, (entry) => (entry.text === drawn.text && gap(entry) < ROUNDING ? gap(entry) : undefined));
  if (alike >= 0) return alike;
  // A service may respell the token that completes a character. One that ties with the last may lie just outside.
  const isInside = outsider || top.some(({ value }) => value !== null && value < (drawn.value ?? 0));
  return isInside ? top.findIndex((entry) => gap(entry) === 0) : -1;
}

/** The K that was asked for, or as much of it as every position is sure to hold. */
function inferHeadSize(positions: Position[], outsider: Reply["outsider"]): number {
  return positions.reduce((most, { drawn, top }) => {
    const isLast = top.every(({ value }) => (value ?? -Infinity) >= (drawn.value ?? -Infinity));
    return Math.max(most, top.length - Number(outsider === "evicts" || (outsider === "added" && isLast)));
  }, 0);
}

/** Each drawn token's bytes, and whether the last is the end token. */
function spellDrawnTokens(reply: Reply, isComplete: boolean, spellToken: StepContext["spellToken"]) {
  const tokens = reply.positions.map(({ drawn: { id, bytes, text } }, i) =>
    withErrorContext(`token ${i}`, () => {
      const exact = id === undefined ? undefined : spellToken?.(id);
      if (id !== undefined && isComplete) checkSpelling(id, exact, text);
      const given = bytes ?? (text === undefined ? undefined : utf8(text));
      // Where llama.cpp skips a token, the next one's bytes hold both.
      const own = isComplete ? (exact ?? given) : (given ?? exact);
      if (!own) throw new Error("it has only an id; give the model's tokenizer");
      return own;
    }),
  );
  const last = tokenName(tokens[tokens.length - 1]);
  // `<0x8A>` is the name of part of a character.
  const isControl = /^(<(?!0x).+>)?$/.test(last) && !(last && reply.text?.endsWith(last));
  const isEnd = isControl && reply.finish !== undefined && reply.finish !== "length";
  const written = tokens.slice(0, tokens.length - Number(isEnd));
  const { text } = reply;
  const mended = text === undefined ? written : repairSplitCharacters(restoreSpaces(written, text), text);
  return { tokens: [...mended, ...tokens.slice(written.length)], isEnd };
}

/** The mass of the top `k` and the drawn token. */
function sumHeadMass(values: (number | null)[], k: number, drawn: number): number {
  const shares = Float64Array.from(values, (value) => Math.exp(value ?? -Infinity));
  const own = shares[drawn];
  const head = shares.length > k ? shares.sort().subarray(-k) : shares;
  return sum(head) + (shares.length > k && own < head[0] ? own : 0);
}

export function buildSteps(
  reply: Reply,
  isRaw: boolean,
  syntheticIds: SyntheticIds,
  spellToken: StepContext["spellToken"],
) {
  const { positions, outsider } = reply;
  const k = inferHeadSize(positions, outsider);
  if (k < 1) throw new Error(NO_CANDIDATES);
  const skipped = Math.max(0, (reply.written ?? 0) - positions.length);
  const { tokens, isEnd } = spellDrawnTokens(reply, skipped === 0, spellToken);
  const steps: StepJson[] = [];
  let carried: Uint8Array = new Uint8Array(0);
  for (const [i, position] of positions.entries()) {
    const bytes = concatBytes(carried, tokens[i]);
    const isEmpty = position.top.every(({ value }) => value === null);
    carried = isEmpty ? bytes : new Uint8Array(0);
    if (isEmpty) continue;

    const place = findDrawn(position, outsider);
    const entries = place < 0 ? [...position.top, position.drawn] : position.top;
    const names = entries.map(entryName);
    const ids = entries.every(({ id }) => id !== undefined)
      ? entries.map(({ id }) => id ?? 0)
      : syntheticIds.assign(names);
    const logits = entries.map(({ value }) => value);
    const drawn = place < 0 ? entries.length - 1 : place;
    // The text of a position that is no step goes to the next, whose token keeps its own name.
    const holdsMore = bytes.length > tokens[i].length;
    if (holdsMore) names[drawn] = tokenName(tokens[i]);
    const named = holdsMore || (names.some((name) => name !== undefined) && !spellToken?.(ids[0]));
    steps.push({
      id: ids[drawn],
      bytes: [...bytes],
      ids,
      logits,
      rank: drawn >= k ? position.drawn.rank : undefined,
      tokens: named ? names.map((name) => name ?? null) : undefined,
      head_mass: sumHeadMass(logits, k, drawn),
    });
  }
  // Raw logits may stand in the field of log-probabilities, and then say nothing of the mass.
  const masses = steps.map((step) => step.head_mass ?? 0);
  const normalised = masses.every((mass) => mass > 0 && mass < 1.01) && masses.some((mass) => mass > 1e-3);
  for (const step of steps) step.head_mass = isRaw && normalised ? Math.min(1, Math.fround(step.head_mass ?? 0)) : null;
  const missing: Missing = { positions: skipped + positions.length - steps.length || undefined };
  const lastIsKept = positions[positions.length - 1].top.some(({ value }) => value !== null);
  return {
    k,
    steps,
    tokens,
    missing,
    end: isEnd && lastIsKept ? "eos" : reply.finish === "eos" ? "stop" : reply.finish,
  };
}
