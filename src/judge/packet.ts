import { shuffler } from "d3-array";
import * as z from "zod/mini";
import { randomStream } from "../math/random.ts";
import { primaryTraces, responseHash } from "../metrics/summary.ts";
import type { Ranking } from "../study/rankings.ts";
import type { Prompt, Trace } from "../trace/trace.ts";
import { shortHash } from "../util/hash.ts";

/** Who ranks. The name and the seed settle the order in which this rater sees each prompt's responses. */
export interface Rater {
  panel: string;
  rater: string;
  seed: number;
}

/** One prompt's traces in a shuffled order, labelled A, B, C… Only `blind` may be shown to a rater. */
export interface Packet {
  /** Changes with the rater, the panel, the order and the texts, so that a ballot cannot be read against the wrong ones. */
  id: string;
  promptId: string;
  labels: string[];
  traces: Trace[];
  blind: { prompt: string; responses: Record<string, string> };
}

const labelAt = (i: number): string =>
  (i < 26 ? "" : labelAt(Math.floor(i / 26) - 1)) + String.fromCharCode(65 + (i % 26));

/** A prompt that lacks a trace is of no use to any analysis. */
export function canBeRanked(traces: number, temperatures: number[]): boolean {
  return traces >= Math.max(2, temperatures.length);
}

export function buildPacket(
  prompt: Prompt,
  all: Trace[],
  temperatures: number[],
  { panel, rater, seed }: Rater,
): Packet | undefined {
  const primary = primaryTraces(all);
  if (!canBeRanked(primary.length, temperatures)) return undefined;
  const name = JSON.stringify(["packet", rater, prompt.id]);
  const traces = shuffler(randomStream(seed, name))(primary);
  const labels = traces.map((_, i) => labelAt(i));
  const responses = Object.fromEntries(traces.map((trace, i) => [labels[i], trace.text]));
  return {
    id: shortHash(JSON.stringify([name, panel, seed, responses]), 8),
    promptId: prompt.id,
    labels,
    traces,
    blind: { prompt: prompt.text ?? "(not recorded)", responses },
  };
}

/** A whole rank for every label. */
export function ranksSchema({ labels }: Packet) {
  const rank = z.int().check(z.gte(1), z.lte(labels.length));
  return z.strictObject(Object.fromEntries(labels.map((label) => [label, rank])));
}

/** A ballot as rows of the rankings CSV. */
export function unblind(packet: Packet, ranks: Record<string, number>, { panel, rater }: Rater): Ranking[] {
  return packet.traces
    .map(({ temperature, text }, i) => {
      const rank = ranks[packet.labels[i]];
      return { prompt_id: packet.promptId, panel, rater, temperature, rank, response: responseHash(text) };
    })
    .sort((a, b) => a.temperature - b.temperature);
}
