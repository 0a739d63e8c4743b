// What a source left out or may have changed, in the sentences that stand beside its numbers.

import { hasTail } from "../metrics/kernel.ts";
import type { Provenance } from "../trace/provenance.ts";
import { headSizeFor, largestHead, type Missing, type Trace } from "../trace/trace.ts";
import { count, plural } from "../util/format.ts";

/** The words that a provenance may list as `doubts`. */
const DOUBTS = {
  unverified:
    "The source does not say whether its values come before temperature. If they come after, p and q are wrong.",
  untempered: "The source’s values were taken to come after temperature, and were multiplied by T to get p.",
  masked: "The source gave only the tokens that its truncation left, so p is over those alone.",
  merged: "The source lists candidates by their text, so those that are spelt alike are merged or lost.",
  unstated: "The source does not say whether its draws were truncated. q is shown as if they were not.",
  truncated: "The draws were truncated, and the cut is worked out from the recorded candidates alone.",
  unplaced: "The draws were cut by top-nσ, which needs the whole vocabulary. The source gave less, so q is unknown.",
  penalised: "The draws had a penalty, a bias or another sampler that q does not show.",
  constrained: "The draws were held to a format, such as a JSON schema, that q does not show.",
};
export type Doubt = keyof typeof DOUBTS;

export interface Shortfall extends Missing {
  /** The smallest head among those that are under the paper's K and have no tail. */
  k?: number;
}

/** Undefined where nothing falls short. */
export function mergeShortfalls(parts: (Shortfall | undefined)[]): Shortfall | undefined {
  const total = (key: keyof Missing) => parts.reduce((sum, part) => sum + (part?.[key] ?? 0), 0) || undefined;
  const [k] = parts.flatMap((part) => part?.k ?? []).sort((a, b) => a - b);
  const [values, positions] = [total("values"), total("positions")];
  return k || values || positions ? { k, values, positions } : undefined;
}

export function findShortfall(traces: Trace[]): Shortfall | undefined {
  return mergeShortfalls(
    traces.map((trace) => {
      const k = largestHead(trace);
      return { ...trace.missing, k: k < headSizeFor(trace.temperature) && !hasTail(trace) ? k : undefined };
    }),
  );
}

/** Code tells caveats apart by `id`, so their wording is free to change. */
export interface Caveat {
  id: Doubt | keyof Shortfall | "failed";
  text: string;
}

export function listCaveats(provenance: Provenance[], { k, values, positions }: Shortfall = {}): Caveat[] {
  const listed = new Set(provenance.flatMap((source) => source.doubts));
  const texts = {
    k:
      k &&
      `The source gave as few as ${plural(k, "candidate")}, where the paper keeps ${headSizeFor(1)} or ${headSizeFor(2)}. No width can pass ${count(k + 1)} there, and appends and leakage differ from the paper’s.`,
    values: values && `Left out: ${plural(values, "value")} that the source hid or masked.`,
    positions: positions && `Left out: ${plural(positions, "position")} for which the source gave no candidates.`,
  };
  const doubts = Object.entries(DOUBTS).filter(([id]) => listed.has(id));
  return [...Object.entries(texts), ...doubts].flatMap(([id, text]) => (text ? ({ id, text } as Caveat) : []));
}

export function failureNote(failed: { temperature?: number; cause: string }[]): string {
  const temperatures = [...new Set(failed.flatMap(({ temperature }) => temperature ?? []))].sort((a, b) => a - b);
  const counts = temperatures.map(
    (t) => `${count(failed.filter(({ temperature }) => temperature === t).length)} at T = ${t}`,
  );
  return `${plural(failed.length, "trace")} failed${counts.length ? ` (${counts.join(", ")})` : ""}, so those that remain may be a biased sample. The first cause: ${JSON.stringify(failed[0].cause)}.`;
}
