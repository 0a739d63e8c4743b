import { memo, useCallback, useMemo, useState } from "react";
import { Strip } from "../../charts/Strip.tsx";
import { mean } from "../../core/features.ts";
import { metricValue, percent, plural } from "../../core/format.ts";
import { type Metric, metricAt } from "../../core/metrics.ts";
import { type Lens, metricRows, strays } from "../../core/reading.ts";
import type { Trace } from "../../core/trace.ts";
import { TraceText } from "./TraceText.tsx";

interface TraceColumnProps {
  trace: Trace;
  metric: Metric;
  lens: Lens;
  span: number;
  selected?: number;
  /** Keep the newest token in sight. */
  following: boolean;
  onSelect: (trace: string, position: number) => void;
}

/** One trace: its temperature and mean leakage, its strip chart, and its text. */
export const TraceColumn = memo(({ trace, metric, lens, span, selected, following, onSelect }: TraceColumnProps) => {
  const [hovered, setHovered] = useState<number>();
  const { values, stray, leakage, outsideP } = useMemo(() => {
    const rows = metricRows(trace, lens.scope);
    const column = ({ index }: Metric) => rows.map((row) => row[index]);
    return {
      values: column(metric),
      stray: strays(trace, lens),
      leakage: mean(column(metricAt("leakage#", lens.alpha))),
      outsideP: mean(column(metricAt("outside_p#", lens.alpha))),
    };
  }, [trace, metric, lens]);
  const select = useCallback((position: number) => onSelect(trace.id, position), [onSelect, trace.id]);
  const kind = trace.parent ? "branch" : trace.origin === "supplied" && "supplied";

  return (
    <section className="trace" data-temperature={trace.temperature} aria-label={`Trace ${trace.id}`}>
      <header>
        <h2>
          T = {trace.temperature} {kind && <small>{kind}</small>}
        </h2>
        {hovered !== undefined && hovered < values.length ? (
          <p>
            token {hovered + 1} · {metric.label}: <b>{metricValue(metric, values[hovered])}</b>
          </p>
        ) : (
          <p title={`Means over ${plural(values.length, "token")} of q’s and p’s share outside the plausible set`}>
            <b className="leak">{percent(leakage)}</b> of q leaks{lens.scope === "head" && " within the head"} (p:{" "}
            {percent(outsideP)})
          </p>
        )}
      </header>
      <Strip {...{ metric, values, span, selected, hovered }} strays={stray} onHover={setHovered} onSelect={select} />
      <TraceText
        {...{ trace, metric, values, selected, following }}
        strays={stray}
        onHover={setHovered}
        onSelect={select}
      />
    </section>
  );
});
