import { depthOf, GRID, type Step, type Tail } from "./trace.ts";

/** One bin for each depth to 256 nats. The last also takes whatever lies deeper. */
const BINS = 256 * GRID;
const BUCKETS_PER_OCTAVE = 4;
/** A bucket's logit keeps the bucket's mass exactly at this temperature, the paper's hottest. */
const TAIL_TEMPERATURE = 1.5;
const TAIL_WEIGHTS = new Float64Array(BINS).map((_, depth) => Math.exp(-depth / GRID / TAIL_TEMPERATURE));
const NONE = -1;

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
  /** Each bin is a linked list of tokens, in the order of their indices. */
  private readonly first = new Int32Array(BINS).fill(NONE);
  private next = new Int32Array(0);

  fill(logits: Logits): this {
    let top = Number.NEGATIVE_INFINITY;
    let bottom = Number.POSITIVE_INFINITY;
    let sum = 0;
    for (let i = 0; i < logits.length; i++) {
      const logit = logits[i];
      if (logit > top) top = logit;
      if (logit < bottom) bottom = logit;
      sum += logit;
    }
    if (!Number.isFinite(sum)) throw new Error("the logits are not all finite");

    if (this.next.length < logits.length) this.next = new Int32Array(logits.length);
    const { counts, first, next } = this;
    counts.fill(0, 0, this.length);
    first.fill(NONE, 0, this.length);
    for (let i = logits.length - 1; i >= 0; i--) {
      const bin = binOf(logits[i], top);
      counts[bin]++;
      next[i] = first[bin];
      first[bin] = i;
    }
    this.logits = logits;
    this.top = top;
    this.length = binOf(bottom, top) + 1;
    return this;
  }

  /** The tokens of one bin, best first. Equal logits go by index. */
  members(bin: number): number[] {
    const tokens: number[] = [];
    for (let token = this.first[bin]; token !== NONE; token = this.next[token]) tokens.push(token);
    return tokens.length > 1 ? tokens.sort((a, b) => this.logits[b] - this.logits[a]) : tokens;
  }

  /** What a study keeps of this position, given that `token` came next. Tokens are named by their index. */
  record(token: number, k: number): Pick<Step, "depth" | "rank" | "head" | "ids" | "tail"> {
    const { logits, top, counts } = this;
    const size = Math.min(k, logits.length);
    const best: number[] = [];
    for (let bin = 0; best.length < size; bin++) if (counts[bin]) for (const id of this.members(bin)) best.push(id);
    const ids = new Int32Array(best.slice(0, size));
    const head = ids.map((id) => depthOf(logits[id], top));

    const bin = binOf(logits[token], top);
    let rank = 1 + this.members(bin).indexOf(token);
    for (let above = 0; above < bin; above++) rank += counts[above];
    return { depth: depthOf(logits[token], top), rank, head, ids, tail: this.tail(head) };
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
      depths.push(Math.max(head[head.length - 1], depthOf(TAIL_TEMPERATURE * Math.log(weight / size), 0)));
      sizes.push(size);
    }
    return { depths: new Int32Array(depths), counts: new Int32Array(sizes) };
  }
}

/** `depthOf`, capped, in the form that compiles best: this runs for every token of the vocabulary. */
function binOf(logit: number, top: number): number {
  const depth = (top - logit) * GRID + 0.5;
  return depth < BINS ? depth | 0 : BINS - 1;
}
