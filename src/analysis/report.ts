import { sum } from "d3-array";
import { isKnown } from "../math/aggregates.ts";
import { CONTROL_IDS } from "../metrics/columns.ts";
import { FEATURE_IDS } from "../metrics/features.ts";
import { summaryValue, type TraceSummary } from "../metrics/summary.ts";
import type { Condition } from "../trace/condition.ts";
import { readFraming } from "../trace/framing.ts";
import type { Analysis } from "./analysis.ts";
import { reportOutcomes } from "./outcomes.ts";
import { buildScorecard } from "./scorecard.ts";

export interface AppendRow {
  /** Null where the traces differ in it or do not state it. */
  k: number | null;
  positions: number;
  appends: number | null;
}

/** A row of the paper's Table 1: the positions of every sample under these conditions. */
export function countAppends(analysis: Analysis, conditions: Condition[]): AppendRow {
  const traces = conditions.flatMap((condition) => analysis.samplesUnder(condition).flat());
  return {
    k: traces.every((trace) => trace.k === traces[0].k) ? (traces[0]?.k ?? null) : null,
    positions: sum(traces, (trace) => trace.positions),
    appends: traces.some((trace) => trace.appends === null) ? null : sum(traces, (trace) => trace.appends),
  };
}

/** What `analyze --json` prints. */
export function buildReport(analysis: Analysis, summaries: TraceSummary[]) {
  const against = (panel: string, value: string) => {
    const { byPrompt, ...correlation } = analysis.correlation({ value }, { panel });
    return correlation;
  };
  const byId = <T>(ids: string[], read: (id: string) => T) => Object.fromEntries(ids.map((id) => [id, read(id)]));
  const prompts = new Set(analysis.prompts);
  return {
    scorecard: buildScorecard(analysis),
    conditions: analysis.listed.map((condition) => ({
      id: condition.id,
      model: condition.model ?? null,
      dtype: condition.dtype ?? null,
      ...readFraming(condition),
      sampler: condition.sampler,
      traces: sum(analysis.samplesUnder(condition), (samples) => samples.length),
      compared: analysis.axis.find(condition.id) >= 0,
      ...reportOutcomes(analysis, condition),
    })),
    table1: analysis.listed.map((condition) => ({
      condition: condition.id,
      temperature: condition.sampler.temperature,
      ...countAppends(analysis, [condition]),
    })),
    traces: summaries
      .filter((summary) => prompts.has(summary.prompt_id))
      .map((summary) => ({
        prompt_id: summary.prompt_id,
        trace_id: summary.trace_id,
        condition: summary.condition?.id ?? null,
        sample: summary.sample,
        temperature: summary.temperature,
        features: byId(FEATURE_IDS, (id) => (isKnown(summaryValue(summary, id)) ? summaryValue(summary, id) : null)),
      })),
    correlations: byId([...analysis.panels.keys()], (panel) =>
      byId([...FEATURE_IDS, ...CONTROL_IDS], (id) => against(panel, id)),
    ),
    ratings: analysis.ratings.report([...FEATURE_IDS, ...CONTROL_IDS]),
  };
}
