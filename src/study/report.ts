import { FEATURE_IDS, mean } from "../core/features.ts";
import { type Correlation, correlate, fractionalRanks } from "../core/statistics.ts";
import type { Ranking } from "./rankings.ts";
import type { TraceSummary } from "./summary.ts";

/** What a feature has to beat: knowing which trace is the hottest, and knowing the temperatures. */
const CONTROLS: Record<string, (temperatures: number[]) => number[]> = {
  control_hottest: (temperatures) => temperatures.map((_, i) => Number(i === temperatures.length - 1)),
  control_temperature: (temperatures) => temperatures,
};
export const CONTROL_IDS = Object.keys(CONTROLS);

export interface AppendRow {
  temperature: number;
  /** Null where the traces differ in it or do not state it. */
  k: number | null;
  positions: number;
  appends: number | null;
}

export interface Report {
  table1: AppendRow[];
  traces: { prompt_id: string; trace_id: string; temperature: number; features: Record<string, number | null> }[];
  /** By panel, then by feature. */
  correlations: Record<string, Record<string, Correlation>>;
}

function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}

/** One item for each temperature, in their order, or undefined if one is lacking. */
function oneEach<T extends { temperature: number }>(items: T[], temperatures: number[]): T[] | undefined {
  const found = temperatures.flatMap((temperature) => items.find((item) => item.temperature === temperature) ?? []);
  return found.length === temperatures.length ? found : undefined;
}

/** The mean of the raters' fractional ranks for one prompt, or undefined if none of them ranked it whole. */
function panelRanks(rows: Ranking[], temperatures: number[]): number[] | undefined {
  const ballots = [...groupBy(rows, (row) => row.rater).values()].flatMap((ballot) => {
    const whole = oneEach(ballot, temperatures);
    return whole ? [fractionalRanks(whole.map((row) => row.rank))] : [];
  });
  return ballots.length ? temperatures.map((_, i) => mean(ballots.map((ranks) => ranks[i]))) : undefined;
}

function panelCorrelations(rows: Ranking[], byPrompt: Map<string, TraceSummary[]>, temperatures: number[]) {
  const prompts = [...groupBy(rows, (row) => row.prompt_id)].flatMap(([id, ballots]) => {
    const traces = oneEach(byPrompt.get(id) ?? [], temperatures);
    const ranks = panelRanks(ballots, temperatures);
    return traces && ranks ? [{ traces, ranks }] : [];
  });
  const against = (valuesOf: (traces: TraceSummary[]) => number[]) =>
    correlate(
      prompts.map(({ traces, ranks }) => ({ values: valuesOf(traces), ranks })),
      temperatures,
    );
  return Object.fromEntries([
    ...FEATURE_IDS.map((id, f) => [id, against((traces) => traces.map((trace) => trace.features[f]))] as const),
    ...Object.entries(CONTROLS).map(([id, values]) => [id, against(() => values(temperatures))] as const),
  ]);
}

function appendRow(temperature: number, traces: TraceSummary[]): AppendRow {
  const sum = (of: (trace: TraceSummary) => number) => traces.reduce((total, trace) => total + of(trace), 0);
  return {
    temperature,
    k: traces.every((trace) => trace.k === traces[0].k) ? (traces[0]?.k ?? null) : null,
    positions: sum((trace) => trace.positions),
    appends: traces.some((trace) => trace.appends === null) ? null : sum((trace) => trace.appends ?? 0),
  };
}

export function buildReport(summaries: TraceSummary[], rankings: Ranking[], temperatures: number[]): Report {
  const primary = summaries.filter((summary) => summary.primary);
  const byPrompt = groupBy(primary, (summary) => summary.prompt_id);
  const panels = [...groupBy(rankings, (row) => row.panel)];
  return {
    table1: temperatures.map((t) =>
      appendRow(
        t,
        primary.filter((summary) => summary.temperature === t),
      ),
    ),
    traces: summaries.map(({ prompt_id, trace_id, temperature, features }) => ({
      prompt_id,
      trace_id,
      temperature,
      features: Object.fromEntries(FEATURE_IDS.map((id, f) => [id, Number.isNaN(features[f]) ? null : features[f]])),
    })),
    correlations: Object.fromEntries(
      panels.map(([panel, rows]) => [panel, panelCorrelations(rows, byPrompt, temperatures)]),
    ),
  };
}
