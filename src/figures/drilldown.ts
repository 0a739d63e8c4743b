import type { Analysis } from "../analysis/analysis.ts";
import { isKnown, mean } from "../math/aggregates.ts";
import type { Mark } from "./spec.ts";

export const rhoBin = (rho: number) => Math.round(10 * rho) / 10 || 0;

/**
 * The prompts that a mark sums up, worst disagreement first. Against a ranking, that is the ρ that runs most against
 * the mean ρ; for a mean rank, or with no ranking, it is the value furthest from the mean. For a pair, the
 * misses come first.
 */
export function drilldownRows(analysis: Analysis, { of: series, against, temperature, rho, pair }: Mark) {
  const { temperatures, prompts } = analysis;
  const t = temperatures.indexOf(temperature ?? pair?.[1] ?? temperatures[temperatures.length - 1]);
  const rows = analysis.rows(series);
  const correlation = against && analysis.correlation(series, against);
  const sign = (correlation?.rho ?? 0) < 0 ? -1 : 1;
  const centre = mean(analysis.column(series, t));
  const all = prompts.map((prompt, p) => ({
    prompt,
    /** By temperature. */
    values: rows[p],
    ranks: against && analysis.rows(against)[p],
    rho: correlation?.byPrompt[p],
    /** The trace to open it on. */
    trace: analysis.traces()[p][t]?.trace_id,
  }));
  type DrilldownRow = (typeof all)[number];
  if (pair && against) {
    const { scores } = analysis.heldOut(series, against, pair);
    const scored = [...all.keys()].filter((p) => isKnown(scores[p])).sort((a, b) => scores[a] - scores[b]);
    return scored.map((p) => ({ ...all[p], rho: undefined }));
  }
  // A mark at one temperature is a mean of values, which prompts with no ρ count in too. They come last.
  const counts = (item: DrilldownRow) =>
    temperature === undefined && against ? isKnown(item.rho ?? 0) : isKnown(item.values[t] ?? Number.NaN);
  const agreement = (item: DrilldownRow) => (item.rho !== undefined && isKnown(item.rho) ? sign * item.rho : 2);
  const distance = (item: DrilldownRow) => Math.abs(item.values[t] - centre);
  const byDistance = "panel" in series && temperature !== undefined;
  return all
    .filter((item) => counts(item) && (rho === undefined || rhoBin(item.rho ?? 0) === rho))
    .sort(
      (a, b) =>
        (byDistance ? 0 : agreement(a) - agreement(b)) || distance(b) - distance(a) || agreement(a) - agreement(b),
    );
}
