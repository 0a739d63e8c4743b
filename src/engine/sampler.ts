import type { Histogram } from "../core/histogram.ts";
import type { Random } from "../core/random.ts";
import { GRID } from "../core/trace.ts";

/**
 * Draws a token from softmax(z/T) over the whole vocabulary, exactly. It proposes a token as if every logit stood at
 * the upper edge of its bin, and accepts it in proportion to its true weight: nearly always, as a bin is 1/64 wide.
 */
export function draw(histogram: Histogram, temperature: number, random: Random): number {
  const { counts, length, logits, top } = histogram;
  const halfBin = Math.exp(-0.5 / GRID / temperature);
  const cumulative = new Float64Array(length);
  // The top logit is the edge of bin 0. Bin 1's edge is half a bin below it, and each further edge a whole one.
  let total = counts[0];
  let edgeWeight = halfBin;
  cumulative[0] = total;
  for (let bin = 1; bin < length; bin++) {
    total += counts[bin] * edgeWeight;
    cumulative[bin] = total;
    edgeWeight *= halfBin * halfBin;
  }
  for (;;) {
    const target = random() * total;
    let bin = 0;
    while (cumulative[bin] <= target) bin++;
    const token = histogram.members(bin)[Math.floor(random() * counts[bin])];
    const edge = top - Math.max(0, bin - 0.5) / GRID;
    if (random() < Math.exp((logits[token] - edge) / temperature)) return token;
  }
}
