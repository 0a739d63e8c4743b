import { Histogram } from "../../math/histogram.ts";
import { GRID } from "../../math/logits.ts";
import type { Random } from "../../math/random.ts";
import { rankLogits } from "../../math/token-order.ts";
import { countKept, type Sampler, truncates } from "../../trace/sampler.ts";
import { headSizeFor, type Step } from "../../trace/trace.ts";

/** The bins' counts, down to token `kept`. */
function topCounts({ counts }: Histogram, kept: number): Int32Array {
  let [bins, reached] = [0, 0];
  while (reached < kept) reached += counts[bins++];
  const top = counts.slice(0, bins);
  top[bins - 1] -= reached - kept;
  return top;
}

/**
 * Draws a token from softmax(z/T) over the top `kept` tokens, or all, exactly. It proposes a token as if every logit stood at
 * the upper edge of its bin, and accepts it in proportion to its true weight: nearly always, as a bin is 1/64 wide.
 */
export function draw(
  histogram: Histogram,
  temperature: number,
  random: Random,
  kept = Number.POSITIVE_INFINITY,
): number {
  if (temperature === 0) return histogram.members(0)[0];
  const { logits, top } = histogram;
  const counts = kept < logits.length ? topCounts(histogram, kept) : histogram.counts.subarray(0, histogram.length);
  const { length } = counts;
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

const histogram = new Histogram();

/** One position, from its raw logits. `next` is the token that comes next, or the stream to draw it with. */
export function stepFrom(
  logits: Float32Array,
  sampler: Sampler,
  next: number | Random,
  spellToken: (id: number) => Uint8Array,
): Step {
  if (histogram.fill(logits).length === 1) throw new Error("the logits are all equal");
  const kept = truncates(sampler) ? countKept(rankLogits(histogram), sampler) : undefined;
  const id = typeof next === "number" ? next : draw(histogram, sampler.temperature, next, kept);
  return {
    id,
    bytes: spellToken(id),
    ...histogram.record(id, headSizeFor(sampler.temperature)),
    ...(kept && { kept }),
  };
}
