import { shuffler } from "d3-array";
import { randomStream } from "../math/random.ts";
import { responseHash } from "../metrics/summary.ts";
import type { Ranking } from "../study/rankings.ts";
import type { Prompt, Trace } from "../trace/trace.ts";
import { shortHash } from "../util/hash.ts";
import type { Lineup } from "./lineup.ts";
import type { Rater } from "./task.ts";

/** A lineup's traces in a shuffled order, labelled A, B, C… Only `blind` may be shown to a rater. */
export interface Packet {
  id: string;
  lineup: Lineup;
  labels: string[];
  /** Without their steps, since a whole study's logits would fill the memory. */
  traces: Pick<Trace, "id" | "temperature" | "text">[];
  blind: { prompt: string; responses: Record<string, string> };
}

const labelAt = (i: number): string =>
  (i < 26 ? "" : labelAt(Math.floor(i / 26) - 1)) + String.fromCharCode(65 + (i % 26));

export const showPrompt = ({ text }: Prompt) => text ?? "(not recorded)";

export function buildPacket(prompt: Prompt, all: Trace[], lineup: Lineup, { panel, rater, seed }: Rater): Packet {
  const chosen = lineup.traceIds.flatMap((traceId) => all.filter(({ id }) => id === traceId));
  const name = JSON.stringify(["packet", rater, prompt.id, ...(lineup.round ? [lineup.round] : [])]);
  const traces = shuffler(randomStream(seed, name))(
    chosen.map(({ id, temperature, text }) => ({ id, temperature, text })),
  );
  const labels = traces.map((_, i) => labelAt(i));
  const responses = Object.fromEntries(traces.map((trace, i) => [labels[i], trace.text]));
  return {
    id: shortHash(JSON.stringify([name, panel, seed, responses]), 8),
    lineup,
    labels,
    traces,
    blind: { prompt: showPrompt(prompt), responses },
  };
}

/** A ballot as rows of the rankings CSV, in the lineup's order. */
export function unblind(
  packet: Packet,
  ranks: Record<string, number>,
  { panel, rater }: Rater,
  ballot: string,
): Ranking[] {
  const { promptId: prompt_id, traceIds } = packet.lineup;
  return traceIds.map((trace_id) => {
    const place = packet.traces.findIndex(({ id }) => id === trace_id);
    const { temperature, text } = packet.traces[place];
    const rank = ranks[packet.labels[place]];
    return { prompt_id, panel, rater, ballot, trace_id, temperature, rank, response: responseHash(text) };
  });
}
