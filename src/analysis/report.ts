import { sum } from "d3-array";
import { isKnown } from "../math/aggregates.ts";
import { CONTROL_IDS } from "../metrics/columns.ts";
import { FEATURE_IDS } from "../metrics/features.ts";
import { summaryValue, type TraceSummary } from "../metrics/summary.ts";
import { plural } from "../util/format.ts";
import type { Analysis } from "./analysis.ts";

export interface AppendRow {
  /** Null for the total. */
  temperature: number | null;
  /** Null where the traces differ in it or do not state it. */
  k: number | null;
  positions: number;
  appends: number | null;
}

function appendRow(temperature: number | null, found: (TraceSummary | undefined)[]): AppendRow {
  const traces = found.filter((trace) => trace !== undefined);
  return {
    temperature,
    k: temperature !== null && traces.every((trace) => trace.k === traces[0].k) ? (traces[0]?.k ?? null) : null,
    positions: sum(traces, (trace) => trace.positions),
    appends: traces.some((trace) => trace.appends === null) ? null : sum(traces, (trace) => trace.appends),
  };
}

/** The paper's Table 1: a row for each temperature, and the total. */
export function appendRows(analysis: Analysis): AppendRow[] {
  const traces = analysis.traces();
  const tracesAt = (t: number) => traces.map((row) => row[t]);
  const rows = analysis.temperatures.map((temperature, t) => appendRow(temperature, tracesAt(t)));
  return [...rows, appendRow(null, traces.flat())];
}

/** What the correlations cannot use, in sentences. */
export function describeLeftOut(analysis: Analysis): string[] {
  const traces = analysis.traces();
  const lacking = analysis.temperatures.filter((_, t) => traces.some((row) => !row[t]));
  const incomplete = traces.filter((row) => !row.every(Boolean)).length;
  const notes = [
    incomplete &&
      `Left out of the correlations: ${plural(incomplete, "prompt")} with no trace at T = ${lacking.join(" or ")}.`,
    analysis.partialBallots &&
      `Left out: ${plural(analysis.partialBallots, "ballot")} without a rank for every temperature.`,
  ];
  return notes.filter((note) => note !== 0);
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
    table1: appendRows(analysis).slice(0, -1),
    traces: summaries
      .filter((summary) => prompts.has(summary.prompt_id))
      .map((summary) => ({
        prompt_id: summary.prompt_id,
        trace_id: summary.trace_id,
        temperature: summary.temperature,
        features: byId(FEATURE_IDS, (id) => (isKnown(summaryValue(summary, id)) ? summaryValue(summary, id) : null)),
      })),
    correlations: byId([...analysis.panels.keys()], (panel) =>
      byId([...FEATURE_IDS, ...CONTROL_IDS], (id) => against(panel, id)),
    ),
    ratings: analysis.ratings.report([...FEATURE_IDS, ...CONTROL_IDS]),
  };
}
