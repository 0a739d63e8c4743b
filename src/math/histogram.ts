import { GRID, type RecordedLogits, type Tail, toDepth } from "./logits.ts";

/** One bin for each depth to 256 nats. The last also takes whatever lies deeper. */
const BINS = 256 * GRID;
const BUCKETS_PER_OCTAVE = 4;
/** A bucket's logit keeps the bucket's mass exactly at this temperature, the paper's hottest. */
const TAIL_TEMPERATURE = 1.5;
const TAIL_WEIGHTS = new Float64Array(BINS).map((_, depth) => Math.exp(-depth / GRID / TAIL_TEMPERATURE));

type Logits = Float32Array | Float64Array;

/**
 * A whole vocabulary's logits, binned by depth. That gives the head, the tail and a token's rank without sorting the
 * vocabulary, and the sampler its proposal. It is refilled, not remade.
 */
export class Histogram {
  logits: Logits = new Float32Array(0);
  top = 0;
  /** The number of bins in use. */
  length = 0;
  readonly counts = new Int32Array(BINS);
  /** Each token's bin. */
  bins = new Uint16Array(0);
  /** The bin that was listed last: a draw and then its rank ask for the same one. */
  private listed?: { bin: number; tokens: number[] };

  fill(logits: Logits): this {
    const top = largest(logits);
    if (this.bins.length !== logits.length) this.bins = new Uint16Array(logits.length);
    const { counts, bins } = this;
    counts.fill(0, 0, this.length);
    this.length = BINS;
    this.listed = undefined;
    sortIntoBins(logits, top, GRID, bins, counts);
    if (counts[BINS - 1] > 0 && !logits.every(Number.isFinite)) {
      throw new Error("the logits are not all finite");
    }
    this.logits = logits;
    this.top = top;
    while (counts[this.length - 1] === 0) this.length--;
    return this;
  }

  /** The tokens of one bin, best first. Equal logits go by index. */
  members(bin: number): number[] {
    if (this.listed?.bin === bin) return this.listed.tokens;
    const tokens: number[] = [];
    for (let left = this.counts[bin], token = -1; left > 0; left--) {
      token = this.bins.indexOf(bin, token + 1);
      tokens.push(token);
    }
    this.listed = { bin, tokens };
    return this.bestFirst(tokens);
  }

  private bestFirst(tokens: number[]): number[] {
    const { logits } = this;
    return tokens.sort((a, b) => logits[b] - logits[a]);
  }

  /** What a study keeps of this position, given that `token` came next. Tokens are named by their index. */
  record(token: number, k: number): RecordedLogits & { ids: Int32Array } {
    const { logits, top, counts } = this;
    const size = Math.min(k, logits.length);
    let last = 0;
    for (let reached = counts[0]; reached < size; ) reached += counts[++last];
    const best = this.bestFirst(tokensUpTo(this.bins, last));
    const ids = new Int32Array(best.slice(0, size));
    const head = ids.map((id) => toDepth(logits[id], top));

    const bin = this.bins[token];
    let rank = 1 + (bin <= last ? best : this.members(bin)).indexOf(token);
    if (bin > last) for (let above = 0; above < bin; above++) rank += counts[above];
    return { depth: toDepth(logits[token], top), rank, head, ids, tail: this.tail(head) };
  }

  private tail(head: Int32Array): Tail {
    const depths: number[] = [];
    const sizes: number[] = [];
    let bin = 0;
    // The rank of the last token in `bin`, and of the last one that is in the head or a bucket.
    let binEnd = this.counts[0];
    let done = head.length;
    for (let bucket = 1; done < this.logits.length; bucket++) {
      const end = Math.min(this.logits.length, Math.round(head.length * 2 ** (bucket / BUCKETS_PER_OCTAVE)));
      const size = end - done;
      if (size <= 0) continue;
      let weight = 0;
      while (done < end) {
        while (binEnd <= done) binEnd += this.counts[++bin];
        const taken = Math.min(binEnd, end) - done;
        weight += taken * TAIL_WEIGHTS[bin];
        done += taken;
      }
      depths.push(Math.max(head[head.length - 1], toDepth(TAIL_TEMPERATURE * Math.log(weight / size), 0)));
      sizes.push(size);
    }
    return { depths: new Int32Array(depths), counts: new Int32Array(sizes) };
  }
}

// These three run over the whole vocabulary at every token, and take four at a time, which nearly halves their time.

export function largest(logits: Logits): number {
  let top = Number.NEGATIVE_INFINITY;
  let i = 0;
  for (; i + 3 < logits.length; i += 4) {
    if (logits[i] > top || logits[i + 1] > top || logits[i + 2] > top || logits[i + 3] > top) {
      top = Math.max(logits[i], logits[i + 1], logits[i + 2], logits[i + 3]);
    }
  }
  return Math.max(top, ...logits.subarray(i));
}

function sortIntoBins(logits: Logits, top: number, grid: number, bins: Uint16Array, counts: Int32Array): void {
  const last = counts.length - 1;
  let i = 0;
  for (; i + 3 < logits.length; i += 4) {
    const a = depthBin((top - logits[i]) * grid, last);
    const b = depthBin((top - logits[i + 1]) * grid, last);
    const c = depthBin((top - logits[i + 2]) * grid, last);
    const d = depthBin((top - logits[i + 3]) * grid, last);
    bins[i] = a;
    bins[i + 1] = b;
    bins[i + 2] = c;
    bins[i + 3] = d;
    counts[a]++;
    counts[b]++;
    counts[c]++;
    counts[d]++;
  }
  for (; i < logits.length; i++) {
    bins[i] = depthBin((top - logits[i]) * grid, last);
    counts[bins[i]]++;
  }
}

/** As `toDepth` rounds. What is not finite goes to the last bin. */
const depthBin = (depth: number, last: number) => (depth < last ? (depth + 0.5) | 0 : last);

function tokensUpTo(bins: Uint16Array, last: number): number[] {
  const tokens: number[] = [];
  for (let i = 0; i < bins.length; i += 4) {
    if (
      i + 3 < bins.length &&
      ((last - bins[i]) & (last - bins[i + 1]) & (last - bins[i + 2]) & (last - bins[i + 3])) < 0
    )
      continue;
    for (let token = i; token < i + 4 && token < bins.length; token++) if (bins[token] <= last) tokens.push(token);
  }
  return tokens;
}
