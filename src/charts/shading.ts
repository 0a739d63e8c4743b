import { scaleLinear, scaleSymlog } from "d3";
import type { Metric } from "../metrics/metrics.ts";

/** A value's magnitude from 0 to 1. The scale is the same for every trace, so that they can be compared. */
export function shadeScale({ unit, full }: Metric): (value: number) => number {
  const scale = (unit === "tokens" ? scaleSymlog([0, full], [0, 1]) : scaleLinear([0, full], [0, 1])).clamp(true);
  return (value) => scale(Math.abs(value) || 0);
}

/** The colour that a metric is drawn in: that of p, of q or of the leak where it describes one of them alone. */
export function metricTone({ family }: Metric): string {
  if (family === "leakage#") return "var(--leak)";
  if (family.endsWith("_p") || family === "outside_p#") return "var(--p)";
  return family.endsWith("_q") ? "var(--q)" : "var(--gap)";
}
