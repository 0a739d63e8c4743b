import { GRID, isAppend, type RecordedLogits, type Tail } from "./logits.ts";

/** `head` renormalises over the recorded head, as the paper does. `full` is the whole vocabulary. */
export const SCOPES = ["head", "full"] as const;
export type Scope = (typeof SCOPES)[number];

const NO_TAIL: Tail = { depths: new Int32Array(0), counts: new Int32Array(0) };

/** The tokens in scope that the head lacks: an append, or in the full scope, the tail. */
function readPastHead(step: RecordedLogits, scope: Scope): Tail {
  const { depth, tail } = step;
  if (scope === "head") {
    return depth !== null && isAppend(step) ? { depths: Int32Array.of(depth), counts: Int32Array.of(1) } : NO_TAIL;
  }
  if (!tail) throw new Error("the full scope needs the tail, which was not recorded");
  return tail;
}

/** A position's logits as levels: ascending depths, each shared by a count of tokens. It is refilled, not remade. */
export class LogitLevels {
  length = 0;
  depths = new Int32Array(0);
  /** The number of tokens above each level, and after the last, on all of them. */
  above = new Int32Array(1);

  get tokens(): number {
    return this.above[this.length];
  }

  count(level: number): number {
    return this.above[level + 1] - this.above[level];
  }

  /** The full scope needs the step's tail. */
  read(step: RecordedLogits, scope: Scope): this {
    const { head } = step;
    const rest = readPastHead(step, scope);
    this.clear(head.length + rest.depths.length);
    const { depths, above } = this;
    // This is `add` with no branch: whether two neighbours are equal is a toss of a coin.
    let level = -1;
    let last = -1;
    for (let i = 0; i < head.length; i++) {
      const own = head[i];
      level += +(own !== last);
      last = own;
      depths[level] = own;
      above[level + 1] = i + 1;
    }
    this.length = level + 1;
    for (let i = 0; i < rest.depths.length; i++) this.add(rest.depths[i], rest.counts[i]);
    return this;
  }

  /** The level that holds token `n`, counted from 1. */
  findLevel(n: number): number {
    const { above } = this;
    let level = 0;
    for (let span = n < this.length ? Math.ceil(n) | 0 : this.length; span > 1; span -= span >> 1) {
      level += (span >> 1) & -(above[level + (span >> 1)] < n);
    }
    return level;
  }

  /** Makes a level end with token `n`, and returns the number of levels down to there. */
  splitAfter(n: number): number {
    if (n >= this.tokens) return this.length;
    const level = this.findLevel(n);
    if (this.above[level + 1] > n) {
      this.length++;
      for (const list of [this.depths, this.above]) list.copyWithin(level + 1, level, this.length);
      this.above[level + 1] = n;
    }
    return level + 1;
  }

  /** Leaves room for `levels`, and for splitting some. */
  private clear(levels: number): void {
    if (this.depths.length < levels + 3) {
      this.depths = new Int32Array(2 * levels + 3);
      this.above = new Int32Array(2 * levels + 4);
    }
    this.length = 0;
  }

  private add(depth: number, count: number): void {
    const tokens = this.tokens + count;
    if (this.length === 0 || this.depths[this.length - 1] !== depth) this.depths[this.length++] = depth;
    this.above[this.length] = tokens;
  }
}

/** Depths to 64 nats, which real logits rarely pass, are looked up. */
const TABLE_DEPTHS = 64 * GRID;
/** Enough for a study's temperatures; a slider's many values then empty it now and again. */
const MAX_TABLES = 32;
const tables = new Map<number, Float64Array>();

const rootAt = (depth: number, temperature: number) => Math.exp(-depth / GRID / temperature / 2);

function rootTable(temperature: number): Float64Array {
  let table = tables.get(temperature);
  if (!table) {
    if (tables.size >= MAX_TABLES) tables.clear();
    table = new Float64Array(TABLE_DEPTHS).map((_, depth) => rootAt(depth, temperature));
    tables.set(temperature, table);
  }
  return table;
}

const WEIGHTS_IN_P = rootTable(1).map((root) => root ** 2);
const weighInP = (depth: number) => (depth < TABLE_DEPTHS ? WEIGHTS_IN_P[depth] : rootAt(depth, 1) ** 2);

/** The entropy of p, in nats. Where nothing else is wanted, this one pass spares making the levels and a `Softmax`. */
export function computeEntropy(step: RecordedLogits, scope: Scope): number {
  const { head } = step;
  const { depths, counts } = readPastHead(step, scope);
  let total = 0;
  let moment = 0;
  for (let i = 0; i < head.length; i++) {
    const weight = weighInP(head[i]);
    total += weight;
    moment += weight * head[i];
  }
  for (let i = 0; i < depths.length; i++) {
    const weight = weighInP(depths[i]) * counts[i];
    total += weight;
    moment += weight * depths[i];
  }
  return moment / total / GRID + Math.log(total);
}

/** A mass of exactly α must count as reaching α, whatever the rounding. */
export const SLACK = 1e-9;

/** softmax(z/T) of a distribution. Temperature never changes the order, so p and q share their levels. */
export class Softmax {
  temperature = 1;
  /** The number of top tokens that have any probability, and of their levels. */
  kept = 0;
  keptLevels = 0;
  /** The square root of one token's weight on each level. */
  roots = new Float64Array(0);
  /** What turns a weight into a probability. */
  scale = 1;
  meanDepth = 0;
  /** The weight on each level and all deeper ones. Summed from the far end, so that tiny tails keep their digits. */
  private from = new Float64Array(0);
  private logTotal = 0;
  private table = rootTable(1);

  constructor(readonly distribution: LogitLevels) {}

  /** Call this after the distribution has been refilled. Keeping only the top tokens may split a level, so compute that one first. */
  computeAt(temperature: number, kept = Number.POSITIVE_INFINITY): this {
    // Greedy keeps the top token alone, which no temperature then changes.
    if (temperature === 0) return this.computeAt(1, 1);
    const keptLevels = this.distribution.splitAfter(kept);
    const { depths, above, length } = this.distribution;
    if (this.roots.length <= length) {
      this.roots = new Float64Array(2 * length + 1);
      this.from = new Float64Array(2 * length + 1);
    }
    if (temperature !== this.temperature) this.table = rootTable(temperature);
    const { roots, from, table } = this;
    for (let i = keptLevels; i <= length; i++) roots[i] = from[i] = 0;
    let total = 0;
    let moment = 0;
    let below = above[keptLevels];
    for (let i = keptLevels - 1; i >= 0; i--) {
      const depth = depths[i];
      const root = depth < TABLE_DEPTHS ? table[depth] : rootAt(depth, temperature);
      const weight = root * root * (below - above[i]);
      below = above[i];
      roots[i] = root;
      total += weight;
      moment += weight * depth;
      from[i] = total;
    }
    this.temperature = temperature;
    this.kept = above[keptLevels];
    this.keptLevels = keptLevels;
    this.scale = 1 / total;
    this.meanDepth = moment / total;
    this.logTotal = Math.log(total);
    return this;
  }

  /** The probability of one token on a level. Past the last it is 0. */
  probabilityAtLevel(level: number): number {
    return this.roots[level] * this.roots[level] * this.scale;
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
  beyond(n: number, level = this.distribution.findLevel(n)): number {
    if (n >= this.kept) return 0;
    const rest = this.distribution.above[level + 1] - n;
    // However little is left, it is not nothing.
    return Math.max(Number.MIN_VALUE, this.from[level + 1] * this.scale + rest * this.probabilityAtLevel(level));
  }

  /** The level on which the mass reaches `alpha`. */
  levelAt(alpha: number): number {
    const { from } = this;
    const allowed = (1 - alpha + SLACK) * from[0];
    // Most positions are sure of their first token.
    if (from[1] <= allowed) return 0;
    let level = 0;
    for (let span = this.keptLevels; span > 1; span -= span >> 1) {
      level += (span >> 1) & -(from[level + (span >> 1)] > allowed);
    }
    return level;
  }

  /** n_α: the fewest top tokens whose mass is at least `alpha`. */
  width(alpha: number, level = this.levelAt(alpha)): number {
    const needed = Math.ceil((this.from[level] * this.scale - (1 - alpha + SLACK)) / this.probabilityAtLevel(level));
    return this.distribution.above[level] + Math.max(1, Math.min(this.distribution.count(level), needed));
  }
}
