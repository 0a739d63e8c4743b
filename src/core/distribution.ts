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
    const capacity = head.length + 1 + (tail?.depths.length ?? 0);
    if (this.depths.length < capacity) {
      this.depths = new Int32Array(2 * capacity);
      this.counts = new Int32Array(2 * capacity);
    }
    this.length = 0;
    this.tokens = 0;
    for (let i = 0; i < head.length; i++) this.add(head[i], 1);
    if (scope === "head") {
      if (depth !== null && isAppend(step)) this.add(depth, 1);
    } else {
      if (!tail) throw new Error("the full scope needs the tail, which was not recorded");
      for (let i = 0; i < tail.depths.length; i++) this.add(tail.depths[i], tail.counts[i]);
    }
    return this;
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
  /** The probability of one token on each level. */
  each = new Float64Array(0);
  /** The mass on each level and all deeper ones. Summed from the far end, so that tiny tails keep their digits. */
  private from = new Float64Array(0);
  private logTotal = 0;

  constructor(readonly distribution: Distribution) {}

  /** Call this after the distribution has been refilled. */
  heat(temperature: number): this {
    const { depths, counts, length } = this.distribution;
    if (this.each.length <= length) {
      this.each = new Float64Array(2 * length + 1);
      this.from = new Float64Array(2 * length + 1);
    }
    const { each, from } = this;
    const table = weightTable(temperature);
    let total = 0;
    from[length] = 0;
    for (let i = length - 1; i >= 0; i--) {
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
    this.logTotal = Math.log(total);
    return this;
  }

  /** The log-probability of one token at `depth`. */
  log(depth: number): number {
    return -depth / GRID / this.temperature - this.logTotal;
  }

  probability(depth: number): number {
    return Math.exp(this.log(depth));
  }

  /** The mass outside the top `n` tokens. */
  beyond(n: number): number {
    const { counts, tokens } = this.distribution;
    if (n >= tokens) return 0;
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
