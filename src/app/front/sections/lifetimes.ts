// How long a study's texts hold together at each temperature, and the sentences about that.
import { median, sort } from "d3";
import type { Analysis } from "../../../analysis/analysis.ts";
import { measureSurvival } from "../../../analysis/outcomes.ts";
import { isKnown } from "../../../math/aggregates.ts";
import { APART_AT } from "../../../metrics/apart.ts";
import { DIAGNOSTIC } from "../../../metrics/diagnostics.ts";
import { METRIC } from "../../../metrics/metrics.ts";
import { summaryValue } from "../../../metrics/summary.ts";
import { groupBySetup } from "../../../trace/setups.ts";
import { count, plural } from "../../../util/format.ts";
import { nameSetup } from "../passages.ts";
import { inLeak, inP, type Phrase, say } from "../phrase.ts";

/** The stored stretch of a text that stands for "later on". */
const LATER = { first: 65, last: 128 };

export interface Lifetimes {
  temperature: number;
  /** See `nameSetup`. */
  setup: string;
  /** Those that last longest come first. `apartAt` is NaN for one that holds together. */
  texts: { length: number; apartAt: number }[];
  /** NaN where it is not reached. */
  halfLife: number;
  /** The median text's plausible set, at its first token and later on. */
  firstWidth?: number;
  laterWidth?: number;
}

/** For each temperature of the study's first model and cut. */
export function listLifetimes(analysis: Analysis): Lifetimes[] {
  const [conditions = []] = groupBySetup(analysis.listed);
  return conditions.map((condition) => {
    const samples = analysis.samplesUnder(condition).flat();
    const texts = samples.map((own) => ({ length: own.positions, apartAt: summaryValue(own, APART_AT.id) }));
    const [firstWidth, laterWidth] = [1, LATER.first].map((start) =>
      median(samples, (own) => summaryValue(own, DIAGNOSTIC.stretch(METRIC.n90_p, start).id)),
    );
    return {
      temperature: condition.sampler.temperature,
      setup: nameSetup(condition, analysis.listed),
      texts: sort(texts, ({ apartAt, length }) => -(isKnown(apartAt) ? apartAt : length)),
      halfLife: measureSurvival(analysis, condition).halfLife.value,
      firstWidth,
      laterWidth,
    };
  });
}

export function describeLifetimes({ temperature, setup, texts, halfLife, firstWidth, laterWidth }: Lifetimes): Phrase {
  const apart = texts.filter(({ apartAt }) => isKnown(apartAt)).length;
  const tally = `${apart === 0 ? "none" : count(apart)} of ${plural(texts.length, "text")}`;
  const half = isKnown(halfLife) ? say`, with a half-life of ${inLeak(plural(halfLife, "token"))}` : "";
  const fate = say`${setup}At T = ${temperature}, ${(apart ? inLeak : inP)(tally)} came apart${half}.`;
  if (firstWidth === undefined || laterWidth === undefined) return fate;
  const [first, later] = [firstWidth, laterWidth].map((width) =>
    inP(plural(Number(Math.round(width).toPrecision(2)), "token")),
  );
  return say`${fate} A typical text starts with a plausible set of about ${first}, and averages ${later} from token ${LATER.first} to ${LATER.last}.`;
}
