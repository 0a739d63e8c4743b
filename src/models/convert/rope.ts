import type { DecoderShape, RopeSettings } from "./config.ts";

/** Llama 3 slows the long waves by `factor`, leaves the short ones, and blends those between. */
function llama3(frequency: number, rope: RopeSettings): number {
  const { factor, low_freq_factor: low, high_freq_factor: high, original_max_position_embeddings: span } = rope;
  if (!factor || !low || !high || !span) throw new Error("the llama3 rope scaling lacks one of its three factors");
  const turns = (span * frequency) / (2 * Math.PI);
  const kept = Math.min(1, Math.max(0, (turns - low) / (high - low)));
  return frequency * (kept + (1 - kept) / factor);
}

/** Radians a position, for each pair of a head's dimensions. */
export function ropeFrequencies({ headSize, rope }: DecoderShape): number[] {
  const kind = rope.rope_type ?? rope.type ?? "default";
  return Array.from({ length: headSize / 2 }, (_, pair) => {
    const frequency = rope.rope_theta ** ((-2 * pair) / headSize);
    if (kind === "default") return frequency;
    if (kind === "linear" && rope.factor) return frequency / rope.factor;
    if (kind === "llama3") return llama3(frequency, rope);
    throw new Error(`the rope scaling is "${kind}"; only default, linear and llama3 are supported`);
  });
}

/** A [context, headSize / 2] table of the cosine or sine of every angle. */
export function ropeTable(shape: DecoderShape, wave: (angle: number) => number): Float32Array {
  const frequencies = ropeFrequencies(shape);
  const pairs = frequencies.length;
  return Float32Array.from({ length: shape.context * pairs }, (_, i) =>
    wave(Math.floor(i / pairs) * frequencies[i % pairs]),
  );
}
