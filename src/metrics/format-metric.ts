import { ALMOST_ONE, count, percent, quantity, tokenPercent } from "../util/format.ts";
import type { Metric } from "./metrics.ts";

/** `isCut` says that q is truncated, which alone can make a share of it exactly 1. */
export function metricValue({ unit, isDrawn, isShareOfQ }: Metric, value: number, isCut = false): string {
  if (Number.isNaN(value)) return "unknown";
  if (value === Number.POSITIVE_INFINITY) return "undefined";
  if (value === 0 && isDrawn && isShareOfQ) return "0%: cut";
  if (isCut && value === 1 && isShareOfQ) return "100%";
  const sign = value < 0 ? "−" : "";
  const size = Math.abs(value);
  if (unit === "flag") return value ? "yes" : "no";
  if (unit === "tokens") return sign + count(size);
  if (unit === "probability") return sign + (isDrawn ? tokenPercent(size) : percent(Math.min(size, ALMOST_ONE)));
  return quantity(value) + (unit === "nats" ? " nats" : "");
}
