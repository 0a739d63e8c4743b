import { memo } from "react";
import { metricValue } from "../../metrics/format-metric.ts";
import type { Lens } from "../../metrics/inspection.ts";
import { type Metric, type MetricFamily, metricsAt } from "../../metrics/metrics.ts";
import { navigate } from "../navigation.ts";

/** Chooses the shading, and says what it and the underline mean. */
export const Legend = memo(({ metric, lens }: { metric: Metric; lens: Lens }) => (
  <>
    <label>
      <span>Shade by</span>
      <select value={metric.family} onChange={(event) => navigate({ shade: event.target.value as MetricFamily })}>
        {metricsAt(lens.alpha).map(({ family, label }) => (
          <option key={family} value={family}>
            {label}
          </option>
        ))}
      </select>
    </label>
    <span className="scale">
      0 <i className="ramp" /> {metric.unit === "probability" ? "100%" : metricValue(metric, metric.full)}
      {metric.signed && (
        <>
          <i className="ramp negative" /> negative
        </>
      )}
    </span>
    <span className="meaning" title={metric.meaning}>
      {lens.scope === "head" && "Within the head. "}
      {metric.meaning}
    </span>
    <span className="stray-key">
      <u>Underlined</u>: drawn outside the plausible set
    </span>
  </>
));
