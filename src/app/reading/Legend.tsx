import { memo } from "react";
import { metricValue } from "../../metrics/format-metric.ts";
import type { Lens } from "../../metrics/inspection.ts";
import type { Metric } from "../../metrics/metrics.ts";

/** The value at which a metric's shading is darkest. */
export const describeFullShade = (metric: Metric) =>
  metric.unit === "probability" ? "100%" : metricValue(metric, metric.full);

/** Says what the shading and the underline mean. */
export const Legend = memo(({ metric, lens }: { metric: Metric; lens: Lens }) => (
  <p className="key">
    <span className="scale" title={metric.meaning}>
      <span className="name">
        {metric.label}
        {lens.scope === "head" && ", within the head"}
      </span>
      0 <i className="ramp" /> {describeFullShade(metric)}
      {metric.signed && (
        <>
          <i className="ramp negative" /> negative
        </>
      )}
    </span>
    <span className="stray-key">
      <u>Underlined</u> tokens leaked: drawn from outside the plausible set
    </span>
  </p>
));
