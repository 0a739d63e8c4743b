// What a reviewer's checks need of a trace, beyond the paper's features. These are never correlated with rankings.
import { LogitLevels, type Scope, SLACK, Softmax } from "../math/distribution.ts";
import { isAppend } from "../math/logits.ts";
import { atTemperature, keptAt, samplingByPosition, truncates } from "../trace/sampler.ts";
import { rankInScope, type Step, type Trace } from "../trace/trace.ts";
import type { Column } from "./column.ts";
import { ALPHAS, type Alpha, METRIC, type Metric } from "./metrics.ts";

/** The first position of each stretch of a trace, counted from 1. Each is twice as long as the last, and the last is open. */
export const STRETCHES = [1, 2, 3, 5, 9, 17, 33, 65, 129, 257];

/** A trace is re-tempered to each of its study's temperatures, unless there are more than this. */
const MOST_RETEMPERINGS = 16;

/** The paper's smaller K, as a depth in the tail that means the same at every temperature. */
export const DEEP_RANK = 100;

function diagnostic(id: string, name: string, meaning: string, more?: Partial<Column>): Column {
  return { id, name, meaning, kind: "diagnostic", unit: more?.metric?.unit ?? "probability", ...more };
}

/** The diagnostics that every study has once. */
const SINGLE = {
  leakage: diagnostic("leakage90__mean", "Leakage at 90%", METRIC.leakage90.meaning, { metric: METRIC.leakage90 }),
  outsideP: diagnostic("outside_p90__mean", "p’s own share out there", METRIC.outside_p90.meaning, {
    metric: METRIC.outside_p90,
  }),
  appended: diagnostic("appended__mean", "Draws from outside the top K", "Their share of a trace’s tokens."),
  pastHead: diagnostic("q_past_head__mean", "Chance past the head", "q’s mean mass outside the top K and the append."),
  deep: diagnostic("past100__mean", `Draws past rank ${DEEP_RANK}`, "Their share of a trace’s tokens."),
};

export const DIAGNOSTIC = {
  ...SINGLE,
  censored: (alpha: Alpha, side: "p" | "q") =>
    diagnostic(
      `censored${alpha}_${side}__mean`,
      `Positions where n${alpha}(${side}) is censored`,
      `The share of a trace’s positions where the head holds under ${alpha}% of ${side}.`,
    ),
  leakageIf: (temperature: number) =>
    diagnostic(
      `leakage90__mean_if_${temperature}`,
      `Leakage had T been ${temperature}`,
      "Its mean, with that temperature applied at each recorded position.",
      { metric: METRIC.leakage90, temperature },
    ),
  deepIf: (temperature: number) =>
    diagnostic(
      `past100__mean_if_${temperature}`,
      `Draws past rank ${DEEP_RANK} had T been ${temperature}`,
      "Their mean chance, with that temperature applied at each recorded position.",
      { temperature },
    ),
  stretch: (metric: Metric, start: number) =>
    diagnostic(
      `${metric.id}__from_${start}`,
      `${metric.name}, from token ${start}`,
      "Its mean in the stretch of a trace that starts there.",
      { metric, start },
    ),
};

export function listDiagnostics(temperatures: number[]): Column[] {
  const { censored, leakageIf, deepIf, stretch } = DIAGNOSTIC;
  return [
    ...Object.values(SINGLE),
    ...ALPHAS.flatMap((alpha) => [censored(alpha, "p"), censored(alpha, "q")]),
    ...temperatures.flatMap((temperature) => [leakageIf(temperature), deepIf(temperature)]),
    ...STRETCHES.flatMap((start) => [stretch(METRIC.leakage90, start), stretch(METRIC.n90_p, start)]),
  ];
}

/** Running means by column. An unknown value is left out. */
class Means {
  private readonly sums = new Map<string, { sum: number; count: number }>();

  /** The adder for one mean. */
  track({ id }: Column): (value: number) => void {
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
function pastHead(step: Step, full: Softmax): number {
  const appended = step.depth !== null && isAppend(step) ? full.probability(step.depth, rankInScope(step, "full")) : 0;
  return Math.max(0, full.beyond(step.head.length) - appended);
}

/** `recorded` is the trace before its heads were cut, which alone knows what lies past them. */
export function computeDiagnostics(
  trace: Trace,
  recorded: Trace,
  scope: Scope,
  temperatures: number[],
): Record<string, number> {
  const means = new Means();
  const leakage = means.track(DIAGNOSTIC.leakage);
  const outsideP = means.track(DIAGNOSTIC.outsideP);
  const appended = means.track(DIAGNOSTIC.appended);
  const qPastHead = means.track(DIAGNOSTIC.pastHead);
  const censored = ALPHAS.map((alpha) => ({
    allowed: 1 - alpha / 100 + SLACK,
    p: means.track(DIAGNOSTIC.censored(alpha, "p")),
    q: means.track(DIAGNOSTIC.censored(alpha, "q")),
  }));
  const others = (temperatures.length > MOST_RETEMPERINGS ? [] : temperatures).map((t) => ({
    t,
    add: means.track(DIAGNOSTIC.leakageIf(t)),
    addDeep: scope === "full" ? means.track(DIAGNOSTIC.deepIf(t)) : undefined,
  }));
  const deep = means.track(DIAGNOSTIC.deep);
  const stretches = STRETCHES.map((start) => ({
    start,
    leakage: means.track(DIAGNOSTIC.stretch(METRIC.leakage90, start)),
    width: means.track(DIAGNOSTIC.stretch(METRIC.n90_p, start)),
  }));

  const distribution = new LogitLevels();
  const softmax = new Softmax(distribution);
  const scratch = new LogitLevels();
  const computeIfKnown = (temperature: number, kept: number) =>
    Number.isNaN(kept) ? undefined : softmax.computeAt(temperature, kept);
  samplingByPosition(trace).forEach((sampling, position) => {
    const { temperature } = sampling;
    const step = trace.steps[position];
    const kept = keptAt(step, sampling, scratch);
    distribution.read(step, scope);
    const width = softmax.computeAt(1).width(0.9);
    outsideP(softmax.beyond(width));
    const leak = computeIfKnown(temperature, kept)?.beyond(width) ?? Number.NaN;
    leakage(leak);
    const uncut = recorded.steps[position];
    // A draw that is known only to lie past a short head may be on either side.
    if (uncut.rank !== null || uncut.head.length >= DEEP_RANK) deep(Number(rankInScope(uncut, "full") > DEEP_RANK));
    for (const { t, add, addDeep } of others) {
      const keptThen = truncates(sampling) ? keptAt(step, atTemperature(sampling, t), scratch) : kept;
      const q = computeIfKnown(t, keptThen);
      add(q?.beyond(width) ?? Number.NaN);
      addDeep?.(q?.beyond(DEEP_RANK) ?? Number.NaN);
    }
    const stretch = stretches.findLast(({ start }) => start <= position + 1);
    stretch?.leakage(leak);
    stretch?.width(width);
    appended(trace.k === undefined ? Number.NaN : Number(isAppend(step)));

    let [missedP, missedQ] = [1 - (step.headMass ?? Number.NaN), Number.NaN];
    if (uncut.tail) {
      distribution.read(uncut, "full");
      missedP = pastHead(step, softmax.computeAt(1));
      const q = computeIfKnown(temperature, kept);
      if (q) missedQ = pastHead(step, q);
    }
    qPastHead(missedQ);
    for (const { allowed, p, q } of censored) {
      if (!Number.isNaN(missedP)) p(Number(missedP > allowed));
      if (!Number.isNaN(missedQ)) q(Number(missedQ > allowed));
    }
  });
  return means.values();
}
