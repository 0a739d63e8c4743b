import { GRID, isAppend, type Step } from "./trace.ts";

/** `head` renormalises over the recorded head, as the paper does. `full` is the whole vocabulary. */
export const SCOPES = ["head", "full"] as const;
export type Scope = (typeof SCOPES)[number];

/** A position's logits as levels: ascending depths, each shared by a count of tokens. It is refilled, not remade. */
export class Distribution {
  length = 0;
  depths = new Int32Array(0);
  counts = new Int32Array(0);
  /** The number of tokens on all levels. */
  tokens = 0;

  /** The full scope needs the step's tail. */
  read(step: Step, scope: Scope): this {
    const { head, tail, depth } = step;
    this.clear(head.length + 1 + (tail?.depths.length ?? 0));
    for (let i = 0; i < head.length; i++) this.add(head[i], 1);
    if (scope === "head") {
      if (depth !== null && isAppend(step)) this.add(depth, 1);
    } else {
      if (!tail) throw new Error("the full scope needs the tail, which was not recorded");
      for (let i = 0; i < tail.depths.length; i++) this.add(tail.depths[i], tail.counts[i]);
    }
    return this;
  }

  /** From the number of tokens at every depth. */
  readBins(counts: Int32Array): this {
    this.clear(counts.length);
    for (let depth = 0; depth < counts.length; depth++) if (counts[depth]) this.add(depth, counts[depth]);
    return this;
  }

  /** Makes a level end with token `n`, and returns the number of levels down to there. */
  splitAfter(n: number): number {
    if (n >= this.tokens) return this.length;
    let level = 0;
    let reached = this.counts[0];
    while (reached < n) reached += this.counts[++level];
    if (reached > n) {
      for (const list of [this.depths, this.counts]) list.copyWithin(level + 1, level, this.length);
      this.length++;
      this.counts[level] -= reached - n;
      this.counts[level + 1] = reached - n;
    }
    return level + 1;
  }

  /** Leaves room for `levels`, and for splitting some. */
  private clear(levels: number): void {
    if (this.depths.length < levels + 2) {
      this.depths = new Int32Array(2 * levels + 2);
      this.counts = new Int32Array(2 * levels + 2);
    }
    this.length = 0;
    this.tokens = 0;
  }

  private add(depth: number, count: number): void {
    this.tokens += count;
    if (this.length > 0 && this.depths[this.length - 1] === depth) {
      this.counts[this.length - 1] += count;
    } else {
      this.depths[this.length] = depth;
      this.counts[this.length++] = count;
    }
  }
}

/** Depths to 64 nats, which real logits rarely pass, are looked up. */
const TABLE_DEPTHS = 64 * GRID;
/** Enough for a study's temperatures; a slider's many values then empty it now and again. */
const MAX_TABLES = 32;
const tables = new Map<number, Float64Array>();

function weightTable(temperature: number): Float64Array {
  let table = tables.get(temperature);
  if (!table) {
    if (tables.size >= MAX_TABLES) tables.clear();
    table = new Float64Array(TABLE_DEPTHS).map((_, depth) => Math.exp(-depth / GRID / temperature));
    tables.set(temperature, table);
  }
  return table;
}

/** A mass of exactly α must count as reaching α, whatever the rounding. */
export const SLACK = 1e-9;

/** softmax(z/T) of a distribution. Temperature never changes the order, so p and q share their levels. */
export class Softmax {
  temperature = 1;
  /** The number of top tokens that have any probability. */
  kept = 0;
  /** The probability of one token on each level. */
  each = new Float64Array(0);
  /** The mass on each level and all deeper ones. Summed from the far end, so that tiny tails keep their digits. */
  private from = new Float64Array(0);
  private logTotal = 0;

  constructor(readonly distribution: Distribution) {}

  /** Call this after the distribution has been refilled. Keeping only the top tokens may split a level, so heat that one first. */
  heat(temperature: number, kept = Number.POSITIVE_INFINITY): this {
    const keptLevels = this.distribution.splitAfter(kept);
    const { depths, counts, length } = this.distribution;
    if (this.each.length <= length) {
      this.each = new Float64Array(2 * length + 1);
      this.from = new Float64Array(2 * length + 1);
    }
    const { each, from } = this;
    const table = weightTable(temperature);
    let total = 0;
    each.fill(0, keptLevels, length);
    from.fill(0, keptLevels, length + 1);
    for (let i = keptLevels - 1; i >= 0; i--) {
      const depth = depths[i];
      each[i] = depth < TABLE_DEPTHS ? table[depth] : Math.exp(-depth / GRID / temperature);
      total += each[i] * counts[i];
      from[i] = total;
    }
    const scale = 1 / total;
    for (let i = 0; i < length; i++) {
      each[i] *= scale;
      from[i] *= scale;
    }
    this.temperature = temperature;
    this.kept = Math.min(kept, this.distribution.tokens);
    this.logTotal = Math.log(total);
    return this;
  }

  /** The log-probability of one token at `depth`. */
  log(depth: number): number {
    return -depth / GRID / this.temperature - this.logTotal;
  }

  /** The probability of the token at `depth` and `place`. It is 0 only where that token is cut. */
  probability(depth: number, place = 1): number {
    const isCut = place > this.kept && this.kept < this.distribution.tokens;
    return isCut ? 0 : Math.max(Number.MIN_VALUE, Math.exp(this.log(depth)));
  }

  /** The mass outside the top `n` tokens. */
  beyond(n: number): number {
    const { counts } = this.distribution;
    if (n >= this.kept) return 0;
    let i = 0;
    let reached = counts[0];
    while (reached < n) reached += counts[++i];
    // However little is left, it is not nothing.
    return Math.max(Number.MIN_VALUE, this.from[i + 1] + (reached - n) * this.each[i]);
  }

  /** n_α: the fewest top tokens whose mass is at least `alpha`. */
  width(alpha: number): number {
    const { counts, length } = this.distribution;
    const allowed = 1 - alpha + SLACK;
    let above = 0;
    let i = 0;
    while (i < length - 1 && this.from[i + 1] > allowed) above += counts[i++];
    return above + Math.min(counts[i], Math.ceil((this.from[i] - allowed) / this.each[i]));
  }
}
