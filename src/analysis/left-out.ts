import type { TraceSummary } from "../metrics/summary.ts";
import { conditionName } from "../trace/condition.ts";
import { count, plural } from "../util/format.ts";
import type { Analysis } from "./analysis.ts";

const REASONS = {
  branch: (n: number) => `${count(n)} ${n === 1 ? "branch" : "branches"}`,
  supplied: (n: number) => plural(n, "supplied text"),
  changed: (n: number) => `${plural(n, "trace")} whose sampler changes`,
};

/** More conditions than this are counted, and not named. */
const MOST_NAMED = 3;

/** Whether it is a study such as `score` makes, to which nothing applies but ratings. */
export const areAllSupplied = (summaries: TraceSummary[]) =>
  summaries.length > 0 && summaries.every(({ left_out }) => left_out === "supplied");

function describeNonSamples(summaries: TraceSummary[]): string | undefined {
  if (areAllSupplied(summaries)) {
    return `The study holds ${REASONS.supplied(summaries.length)} and no draws, so the paper’s tables and figures do not apply.`;
  }
  const counts = Object.entries(REASONS).flatMap(([reason, describe]) => {
    const { length } = summaries.filter(({ left_out }) => left_out === reason);
    return length > 0 ? describe(length) : [];
  });
  return counts.length > 0 ? `Left out, as samples of no condition: ${counts.join(", ")}.` : undefined;
}

function describeUncompared(analysis: Analysis): string | undefined {
  const { studyConditions, listed, axis } = analysis;
  const others = studyConditions.filter(({ id }) => axis.find(id) < 0);
  const { length } = others.flatMap((condition) => analysis.samplesUnder(condition).flat());
  if (length === 0) return undefined;
  const names = others.map((condition) => conditionName(condition, studyConditions));
  const where = names.length > MOST_NAMED ? `under ${count(names.length)} other conditions` : `at ${names.join("; ")}`;
  const isListed = listed.length === studyConditions.length;
  const what = `${plural(length, "trace")} ${where}`;
  return isListed ? `In Table 1, but not compared: ${what}.` : `Left out, as not picked: ${what}.`;
}

function describeIncomplete(analysis: Analysis): string | undefined {
  const { axis, temperatures } = analysis;
  const incomplete = analysis.samples().filter((row) => row.some((cell) => cell.length === 0));
  if (incomplete.length === 0) return undefined;
  const isLacking = (_: unknown, t: number) => incomplete.some((row) => row[t].length === 0);
  const where = axis.isMixed
    ? axis.names.filter(isLacking).join(" or ")
    : `T = ${temperatures.filter(isLacking).join(" or ")}`;
  return `Left out of the correlations: ${plural(incomplete.length, "prompt")} with no trace at ${where}.`;
}

function describeUnranked(analysis: Analysis, panel: string): string | undefined {
  const unranked = analysis.compared.length - analysis.countedSamples({ panel }).flat(2).length;
  if (unranked === 0) return undefined;
  return `Left out of the correlations with panel ${panel}: ${plural(unranked, "sample")} that it did not rank.`;
}

/**
 * The traces, prompts and ballots that some statistics do not use, in sentences. A report that `comparesNothing` between
 * conditions leaves nothing out of a comparison.
 */
export function describeLeftOut(analysis: Analysis, comparesNothing = false): string[] {
  const { summaries, partialBallots, axis, listed, studyConditions } = analysis;
  const isMoot = comparesNothing && listed.length === studyConditions.length;
  return [
    describeNonSamples(summaries),
    isMoot ? undefined : describeUncompared(analysis),
    comparesNothing ? undefined : describeIncomplete(analysis),
    ...[...analysis.panels.keys()].map((panel) => describeUnranked(analysis, panel)),
    partialBallots > 0
      ? `Left out: ${plural(partialBallots, "ballot")} without a rank for every ${axis.noun}.`
      : undefined,
  ].filter((note) => note !== undefined);
}
