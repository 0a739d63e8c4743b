import { CONTROLS } from "../metrics/columns.ts";
import { summaryValue, type TraceSummary } from "../metrics/summary.ts";

/** Gives a function that reads a feature, a diagnostic or a control off a trace. `hottest` is the highest T compared. */
export function makeValueReader(id: string, hottest: number): (trace: TraceSummary) => number {
  const control = CONTROLS.find((one) => one.id === id)?.compute;
  return (trace) => control?.(trace.temperature, hottest) ?? summaryValue(trace, id);
}
