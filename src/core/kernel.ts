import { Distribution, type Scope, Softmax } from "./distribution.ts";
import { ALPHAS, METRIC, METRICS, type Metric, metricAt } from "./metrics.ts";
import { keptAt, type Sampling, samplingsOf } from "./sampling.ts";
import { placeOf, type Step, type Trace } from "./trace.ts";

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
  readonly distribution = new Distribution();
  readonly p = new Softmax(this.distribution);
  readonly q = new Softmax(this.distribution);
  /** By `Metric.index`. An unknown value is NaN, and one that truncation leaves undefined is Infinity. */
  readonly values = new Float64Array(METRICS.length);

  measure(step: Step, sampling: Sampling, scope: Scope): this {
    const kept = keptAt(step, sampling, this.distribution);
    this.distribution.read(step, scope);
    const q = this.q.heat(sampling.temperature, kept);
    const p = this.p.heat(1);
    const { depths, counts, length, tokens } = this.distribution;
    const out = this.values;

    let entropyP = 0;
    let entropyQ = 0;
    let entropyMean = 0;
    let klQP = 0;
    let klPQ = 0;
    let absolute = 0;
    let squares = 0;
    let rootSquares = 0;
    // A log-probability is linear in depth, which also keeps it finite where the probability underflows.
    const topP = p.log(0);
    const topQ = q.log(0);
    const slopeP = p.log(1) - topP;
    const slopeQ = q.log(1) - topQ;
    for (let i = 0; i < length; i++) {
      const count = counts[i];
      const pi = p.each[i];
      const qi = q.each[i];
      const logP = topP + slopeP * depths[i];
      const logQ = topQ + slopeQ * depths[i];
      const mean = (pi + qi) / 2;
      const rootGap = Math.sqrt(pi) - Math.sqrt(qi);
      entropyP -= count * pi * logP;
      entropyQ -= count * qi * logQ;
      if (mean > 0) entropyMean -= count * mean * Math.log(mean);
      klQP += count * qi * (logQ - logP);
      klPQ += count * pi * (logP - logQ);
      absolute += count * Math.abs(pi - qi);
      squares += count * (pi - qi) * (pi - qi);
      rootSquares += count * rootGap * rootGap;
    }
    // Rounding must not make a divergence negative, nor leave one above zero where p and q are the same.
    const divergence = (value: number) => (absolute > 0 ? Math.max(0, value) : 0);
    out[METRIC.kl_qp.index] = divergence(klQP);
    out[METRIC.kl_pq.index] = q.kept < tokens ? Number.POSITIVE_INFINITY : divergence(klPQ);
    out[METRIC.js.index] = divergence(entropyMean - (entropyP + entropyQ) / 2);
    out[METRIC.tv.index] = absolute / 2;
    out[METRIC.l2.index] = Math.sqrt(squares);
    out[METRIC.hellinger.index] = Math.sqrt(rootSquares / 2);
    out[METRIC.entropy_p.index] = entropyP;
    out[METRIC.entropy_q.index] = entropyQ;
    out[METRIC.entropy_shift.index] = entropyQ - entropyP;

    const second = counts[0] > 1 ? 0 : 1;
    out[METRIC.top1_p.index] = p.each[0];
    out[METRIC.top1_q.index] = q.each[0];
    out[METRIC.top1_shift.index] = q.each[0] - p.each[0];
    out[METRIC.top1_changed.index] = Number(length > 1 && q.each[1] > q.each[0]);
    out[METRIC.margin_p.index] = p.each[0] - (second < length ? p.each[second] : 0);
    out[METRIC.margin_q.index] = q.each[0] - (second < length ? q.each[second] : 0);
    out[METRIC.chosen_p.index] = p.probability(step.depth ?? Number.NaN);
    out[METRIC.chosen_q.index] = q.probability(step.depth ?? Number.NaN, placeOf(step, scope));

    for (const slot of BY_ALPHA) {
      const widthP = p.width(slot.share);
      const widthQ = q.width(slot.share);
      out[slot.widthP] = widthP;
      out[slot.widthQ] = widthQ;
      out[slot.flattening] = widthQ - widthP;
      out[slot.leakage] = q.beyond(widthP);
      out[slot.outside] = p.beyond(widthP);
      out[slot.kept] = 1 - out[slot.leakage];
      out[slot.covered] = 1 - p.beyond(widthQ);
    }
    return this;
  }

  value(metric: Metric): number {
    return this.values[metric.index];
  }
}

/** A column of values by position for each metric, by `Metric.index`. */
export function measureTrace(trace: Pick<Trace, "temperature" | "steps">, scope: Scope): Float64Array[] {
  const kernel = new Kernel();
  const columns = METRICS.map(() => new Float64Array(trace.steps.length));
  samplingsOf(trace).forEach((sampling, position) => {
    const { values } = kernel.measure(trace.steps[position], sampling, scope);
    for (let m = 0; m < values.length; m++) columns[m][position] = values[m];
  });
  return columns;
}

export function hasTail(trace: Pick<Trace, "steps">): boolean {
  return trace.steps.every((step) => step.tail);
}
