import { LogitLevels, type Scope, Softmax } from "../math/distribution.ts";
import { jensenShannonShare } from "../math/jensen-shannon.ts";
import { GRID } from "../math/logits.ts";
import { explainUnknownQ, keptAt, type Sampling, samplingByPosition } from "../trace/sampler.ts";
import { rankInScope, type Step, type Trace } from "../trace/trace.ts";
import { ALPHAS, METRICS, type Metric, type MetricId, metricAt } from "./metrics.ts";

const AT = Object.fromEntries(METRICS.map(({ id, index }) => [id, index])) as Record<MetricId, number>;
const SELF_COMPUTED = METRICS.flatMap(({ index, compute }) => (compute ? { index, compute } : []));
/** The places of the metrics that depend on q. */
export const OF_Q = METRICS.filter((metric) => !metric.isOfPAlone).map(({ index }) => index);
const BY_ALPHA = ALPHAS.map((alpha) => ({
  share: alpha / 100,
  widthP: metricAt("n#_p", alpha).index,
  widthQ: metricAt("n#_q", alpha).index,
  flattening: metricAt("flattening#", alpha).index,
  kept: metricAt("post_cum_on_pre#", alpha).index,
  covered: metricAt("pre_cum_on_post#", alpha).index,
  leakage: metricAt("leakage#", alpha).index,
  outside: metricAt("outside_p#", alpha).index,
}));

/** Every metric of one position, in either scope and at any temperature. One instance serves many positions in turn. */
export class Kernel {
  readonly distribution = new LogitLevels();
  readonly p = new Softmax(this.distribution);
  readonly q = new Softmax(this.distribution);
  /** By `Metric.index`. An unknown value is NaN, and one that truncation leaves undefined is Infinity. */
  readonly values = new Float64Array(METRICS.length);
  /** Set where q is unknown, to the reason. `q` is then not to be shown. */
  unknownQ?: string;

  measure(step: Step, sampling: Sampling, scope: Scope): this {
    const kept = keptAt(step, sampling, this.distribution);
    this.unknownQ = explainUnknownQ(step, sampling, kept);
    this.distribution.read(step, scope);
    const q = this.q.computeAt(sampling.temperature, kept || undefined);
    const p = this.p.computeAt(1);
    const { depths, above, length, tokens } = this.distribution;
    const out = this.values;

    // A log-probability is linear in depth, which also keeps it finite where the probability underflows.
    const topRatio = q.log(0) - p.log(0);
    const slope = (1 - 1 / q.temperature) / GRID;
    const { roots: rootsP } = p;
    const { roots: rootsQ, keptLevels } = q;
    const scaleP = Math.sqrt(p.scale);
    const scaleQ = Math.sqrt(q.scale);
    let js = 0;
    let absolute = 0;
    let squares = 0;
    let rootSquares = 0;
    for (let i = 0; i < length; i++) {
      const count = above[i + 1] - above[i];
      const rootP = rootsP[i] * scaleP;
      const rootQ = rootsQ[i] * scaleQ;
      const rootGap = rootP - rootQ;
      const gap = rootGap * (rootP + rootQ);
      const share = i < keptLevels ? jensenShannonShare(topRatio + slope * depths[i]) : Math.LN2 / 2;
      js += count * (rootP * rootP + rootQ * rootQ) * share;
      absolute += count * Math.abs(gap);
      squares += count * gap * gap;
      rootSquares += count * rootGap * rootGap;
    }
    const entropyP = 0 - p.log(p.meanDepth);
    const entropyQ = 0 - q.log(q.meanDepth);
    // Rounding must not make a divergence negative.
    out[AT.kl_qp] = Math.max(0, topRatio + slope * q.meanDepth);
    out[AT.kl_pq] = q.kept < tokens ? Number.POSITIVE_INFINITY : Math.max(0, -topRatio - slope * p.meanDepth);
    out[AT.js] = js;
    out[AT.tv] = absolute / 2;
    out[AT.l2] = Math.sqrt(squares);
    out[AT.hellinger] = Math.sqrt(rootSquares / 2);
    out[AT.entropy_p] = entropyP;
    out[AT.entropy_q] = entropyQ;
    out[AT.entropy_shift] = entropyQ - entropyP;

    const second = above[1] > 1 ? 0 : 1;
    const topP = p.probabilityAtLevel(0);
    const topQ = q.probabilityAtLevel(0);
    out[AT.top1_p] = topP;
    out[AT.top1_q] = topQ;
    out[AT.top1_shift] = topQ - topP;
    out[AT.margin_p] = topP - p.probabilityAtLevel(second);
    out[AT.margin_q] = topQ - q.probabilityAtLevel(second);
    out[AT.chosen_p] = p.probability(step.depth ?? Number.NaN);
    out[AT.chosen_q] = q.probability(step.depth ?? Number.NaN, rankInScope(step, scope));

    for (const slot of BY_ALPHA) {
      const levelP = p.levelAt(slot.share);
      const levelQ = q.levelAt(slot.share);
      const widthP = p.width(slot.share, levelP);
      const widthQ = q.width(slot.share, levelQ);
      out[slot.widthP] = widthP;
      out[slot.widthQ] = widthQ;
      out[slot.flattening] = widthQ - widthP;
      out[slot.leakage] = q.beyond(widthP, levelP);
      out[slot.outside] = p.beyond(widthP, levelP);
      out[slot.kept] = 1 - out[slot.leakage];
      out[slot.covered] = 1 - p.beyond(widthQ, levelQ);
    }
    for (const { index, compute } of SELF_COMPUTED) out[index] = compute(p, q);
    if (this.unknownQ) for (const index of OF_Q) out[index] = Number.NaN;
    return this;
  }

  value(metric: Metric): number {
    return this.values[metric.index];
  }
}

const shared = new Kernel();

/** A column of values by position for each metric, by `Metric.index`. */
export function measureTrace(trace: Pick<Trace, "temperature" | "steps">, scope: Scope): Float64Array[] {
  const { steps } = trace;
  const { length } = steps;
  const table = new Float64Array(METRICS.length * length);
  const samplings = samplingByPosition(trace);
  for (let position = 0; position < length; position++) {
    const { values } = shared.measure(steps[position], samplings[position], scope);
    for (let m = 0; m < values.length; m++) table[m * length + position] = values[m];
  }
  return METRICS.map(({ index }) => table.subarray(index * length, (index + 1) * length));
}

export function hasTail(trace: Pick<Trace, "steps">): boolean {
  return trace.steps.every((step) => step.tail);
}
