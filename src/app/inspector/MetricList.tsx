import { metricValue } from "../../metrics/format-metric.ts";
import type { Reading } from "../../metrics/inspection.ts";
import { metricsAt } from "../../metrics/metrics.ts";

export function MetricList({ reading }: { reading: Reading }) {
  return (
    <dl className="metrics" tabIndex={0}>
      {metricsAt(reading.alpha).map((metric) => (
        <div key={metric.id} data-metric={metric.id} title={`${metric.id} = ${metric.formula}`}>
          <dt>{metric.label}</dt>
          <dd className="value">
            {metricValue(metric, reading.kernel.value(metric), reading.kernel.q.kept < reading.tokens)}
          </dd>
          <dd className="meaning">{metric.meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
