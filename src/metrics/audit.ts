// What a reviewer's checks need of a trace, beyond the paper's features. These are never correlated with rankings.
import { Distribution, type Scope, SLACK, Softmax } from "../math/distribution.ts";
import { isAppend } from "../math/logits.ts";
import { atTemperature, keptAt, samplingByPosition, truncates } from "../trace/sampler.ts";
import { rankInScope, type Step, type Trace } from "../trace/trace.ts";
import { ALPHAS, type Alpha } from "./metrics.ts";

/** The first position of each stretch of a trace, counted from 1. Each is twice as long as the last, and the last is open. */
export const STRETCHES = [1, 2, 3, 5, 9, 17, 33, 65, 129, 257];

/** A trace is re-tempered to each of its study's temperatures, unless there are more than this. */
const MOST_RETEMPERINGS = 16;

/** The paper's smaller K, as a depth in the tail that means the same at every temperature. */
export const DEEP_RANK = 100;

export const AUDIT = {
  width: "n90_p__mean",
  deep: "past100__mean",
  deepIf: (temperature: number) => `past100__mean_if_${temperature}`,
  leakage: "leakage90__mean",
  outsideP: "outside_p90__mean",
  appended: "appended__mean",
  pastHead: "q_past_head__mean",
  censored: (alpha: Alpha, side: "p" | "q") => `censored${alpha}_${side}__mean`,
  retempered: (temperature: number) => `leakage90__mean_if_${temperature}`,
  leakageFrom: (start: number) => `leakage90__from_${start}`,
  widthFrom: (start: number) => `n90_p__from_${start}`,
};

/** Running means by name. An unknown value is left out. */
class Means {
  private readonly sums = new Map<string, { sum: number; count: number }>();

  /** The adder for one mean. */
  of(id: string): (value: number) => void {
    const entry = { sum: 0, count: 0 };
    this.sums.set(id, entry);
    return (value) => {
      if (Number.isNaN(value)) return;
      entry.sum += value;
      entry.count++;
    };
  }

  /** As float32, which is finer than any figure and takes half the room. */
  values(): Record<string, number> {
    return Object.fromEntries([...this.sums].map(([id, { sum, count }]) => [id, Math.fround(sum / count)]));
  }
}

/** The true mass outside the head, whose append counts as inside. */
function pastHead(step: Step, whole: Softmax): number {
  const appended = step.depth !== null && isAppend(step) ? whole.probability(step.depth, rankInScope(step, "full")) : 0;
  return Math.max(0, whole.beyond(step.head.length) - appended);
}

/** `recorded` is the trace before its heads were cut, which alone knows what lies past them. */
export function computeAudit(
  trace: Trace,
  recorded: Trace,
  scope: Scope,
  temperatures: number[],
): Record<string, number> {
  const means = new Means();
  const [leakage, outsideP, appended, qPastHead] = [AUDIT.leakage, AUDIT.outsideP, AUDIT.appended, AUDIT.pastHead].map(
    (id) => means.of(id),
  );
  const censored = ALPHAS.map((alpha) => ({
    allowed: 1 - alpha / 100 + SLACK,
    p: means.of(AUDIT.censored(alpha, "p")),
    q: means.of(AUDIT.censored(alpha, "q")),
  }));
  const others = (temperatures.length > MOST_RETEMPERINGS ? [] : temperatures).map((t) => ({
    t,
    add: means.of(AUDIT.retempered(t)),
    addDeep: scope === "full" ? means.of(AUDIT.deepIf(t)) : undefined,
  }));
  const deep = means.of(AUDIT.deep);
  const stretches = STRETCHES.map((start) => ({
    start,
    leakage: means.of(AUDIT.leakageFrom(start)),
    width: means.of(AUDIT.widthFrom(start)),
  }));

  const distribution = new Distribution();
  const softmax = new Softmax(distribution);
  const scratch = new Distribution();
  samplingByPosition(trace).forEach((sampling, position) => {
    const { temperature } = sampling;
    const step = trace.steps[position];
    const kept = keptAt(step, sampling, scratch);
    distribution.read(step, scope);
    const width = softmax.heat(1).width(0.9);
    outsideP(softmax.beyond(width));
    const leak = softmax.heat(temperature, kept).beyond(width);
    leakage(leak);
    // A draw that is known only to lie past a short head may be on either side.
    const whole = recorded.steps[position];
    deep(
      whole.rank === null && whole.head.length < DEEP_RANK
        ? Number.NaN
        : Number(rankInScope(whole, "full") > DEEP_RANK),
    );
    for (const { t, add, addDeep } of others) {
      const keptThen = truncates(sampling) ? keptAt(step, atTemperature(sampling, t), scratch) : kept;
      add(softmax.heat(t, keptThen).beyond(width));
      addDeep?.(softmax.beyond(DEEP_RANK));
    }
    const stretch = stretches.findLast(({ start }) => start <= position + 1);
    stretch?.leakage(leak);
    stretch?.width(width);
    appended(trace.k === undefined ? Number.NaN : Number(isAppend(step)));

    let [missedP, missedQ] = [1 - (step.headMass ?? Number.NaN), Number.NaN];
    if (whole.tail) {
      distribution.read(whole, "full");
      missedP = pastHead(step, softmax.heat(1));
      missedQ = pastHead(step, softmax.heat(temperature, kept));
    }
    qPastHead(missedQ);
    for (const { allowed, p, q } of censored) {
      if (!Number.isNaN(missedP)) p(Number(missedP > allowed));
      if (!Number.isNaN(missedQ)) q(Number(missedQ > allowed));
    }
  });
  return means.values();
}
