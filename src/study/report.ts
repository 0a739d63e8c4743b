import { sum } from "d3";
import { FEATURE_IDS } from "../core/features.ts";
import { type Correlation, isKnown } from "../core/statistics.ts";
import { type Analysis, CONTROL_IDS } from "./analysis.ts";
import type { TraceSummary } from "./summary.ts";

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
  const rows = analysis.temperatures.map((temperature, t) =>
    appendRow(
      temperature,
      traces.map((row) => row[t]),
    ),
  );
  return [...rows, appendRow(null, traces.flat())];
}

/** What `analyze --json` prints. */
export function buildReport(analysis: Analysis, summaries: TraceSummary[]) {
  const against = (panel: string, value: string): Correlation => {
    const { byPrompt, ...correlation } = analysis.correlation({ value }, { panel });
    return correlation;
  };
  const byId = <T>(ids: string[], of: (id: string) => T) => Object.fromEntries(ids.map((id) => [id, of(id)]));
  const prompts = new Set(analysis.prompts);
  return {
    table1: appendRows(analysis).slice(0, -1),
    traces: summaries
      .filter((summary) => prompts.has(summary.prompt_id))
      .map(({ prompt_id, trace_id, temperature, values }) => ({
        prompt_id,
        trace_id,
        temperature,
        features: byId(FEATURE_IDS, (id) => (isKnown(values[id]) ? values[id] : null)),
      })),
    correlations: byId([...analysis.panels.keys()], (panel) =>
      byId([...FEATURE_IDS, ...CONTROL_IDS], (id) => against(panel, id)),
    ),
  };
}
