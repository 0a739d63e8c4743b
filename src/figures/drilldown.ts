import type { Analysis } from "../analysis/analysis.ts";
import { isKnown, mean } from "../math/aggregates.ts";
import type { Mark } from "./spec.ts";

export const rhoBin = (rho: number) => Math.round(10 * rho) / 10 || 0;

/**
 * The prompts that a mark sums up, worst disagreement first. Against a ranking, that is the ρ that runs most against
 * the mean ρ; for a mean rank, or with no ranking, it is the value furthest from the mean. For a pair, the
 * misses come first.
 */
export function drilldownRows(analysis: Analysis, mark: Mark) {
  const { of: series, against, rho, pair } = mark;
  const { axis, prompts } = analysis;
  const place = mark.condition ?? mark.temperature;
  const opened = place ?? pair?.[1];
  const t = opened === undefined ? axis.conditions.length - 1 : axis.find(opened);
  // A mark under one condition is a mean over every sample, ranked or not.
  const pairedWith = place === undefined ? against : undefined;
  const rows = analysis.rows(series, pairedWith);
  const correlation = against && analysis.correlation(series, against);
  const sign = (correlation?.rho ?? 0) < 0 ? -1 : 1;
  const centre = mean(analysis.column(series, t));
  const all = prompts.map((prompt, p) => ({
    prompt,
    /** By condition. */
    values: rows[p],
    ranks: against && analysis.rows(against)[p],
    rho: correlation?.byPrompt[p],
    /** The trace to open it on. */
    trace: analysis.countedSamples("panel" in series ? series : pairedWith)[p][t]?.[0]?.trace_id,
  }));
  type DrilldownRow = (typeof all)[number];
  if (pair && against) {
    const { scores } = analysis.heldOut(series, against, pair);
    const scored = [...all.keys()].filter((p) => isKnown(scores[p])).sort((a, b) => scores[a] - scores[b]);
    return scored.map((p) => ({ ...all[p], rho: undefined }));
  }
  // A mark under one condition is a mean of values, which prompts with no ρ count in too. They come last.
  const counts = (item: DrilldownRow) =>
    place === undefined && against ? isKnown(item.rho ?? 0) : isKnown(item.values[t] ?? Number.NaN);
  const agreement = (item: DrilldownRow) => (item.rho !== undefined && isKnown(item.rho) ? sign * item.rho : 2);
  const distance = (item: DrilldownRow) => Math.abs(item.values[t] - centre);
  const byDistance = "panel" in series && place !== undefined;
  return all
    .filter((item) => counts(item) && (rho === undefined || rhoBin(item.rho ?? 0) === rho))
    .sort(
      (a, b) =>
        (byDistance ? 0 : agreement(a) - agreement(b)) || distance(b) - distance(a) || agreement(a) - agreement(b),
    );
}
