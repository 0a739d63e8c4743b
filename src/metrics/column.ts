import type { Metric, Unit } from "./metrics.ts";

/** One number that every trace has. `columns.ts` lists them all. */
export interface Column {
  /** As files, links and `analyze` spell it. Nothing reads a meaning out of it. */
  id: string;
  name: string;
  meaning: string;
  unit: Unit | "number";
  kind: "feature" | "baseline" | "sequence" | "control" | "diagnostic";
  /** The metric of a position that it sums up. */
  metric?: Metric;
  /** The temperature that it applies, in place of the recorded one. */
  temperature?: number;
  /** The position, from 1, where the stretch that it covers starts. */
  start?: number;
}
