import { memo, type ReactNode, useCallback, useMemo, useState } from "react";
import { Strip } from "../../charts/Strip.tsx";
import { metricValue } from "../../metrics/format-metric.ts";
import { type Lens, metricRows, runningLeak } from "../../metrics/inspection.ts";
import type { Metric } from "../../metrics/metrics.ts";
import type { Trace } from "../../trace/trace.ts";
import { count, percent } from "../../util/format.ts";
import { ApartFlag } from "./ApartFlag.tsx";
import { TraceText } from "./TraceText.tsx";

interface TraceColumnProps {
  trace: Trace;
  metric: Metric;
  lens: Lens;
  span: number;
  apartAt?: number;
  selected?: number;
  /** Keep the newest token in sight. */
  following: boolean;
  heading?: (trace: Trace) => ReactNode;
  onSelect: (trace: string, position: number) => void;
}

/** What a trace is, if it is not simply sampled. */
export const originLabel = ({ parent, origin }: Trace) => (parent ? "branch" : origin === "supplied" && "supplied");

/** One trace: its temperature and mean leakage, its strip chart, and its text. */
export const TraceColumn = memo(
  ({ trace, metric, lens, span, apartAt, selected, following, heading, onSelect }: TraceColumnProps) => {
    const [hovered, setHovered] = useState<number>();
    const values = useMemo(() => metricRows(trace, lens.scope).map((row) => row[metric.index]), [trace, metric, lens]);
    const { stray, leakage, outsideP, outside } = useMemo(() => runningLeak(trace, lens), [trace, lens]);
    const select = useCallback((position: number) => onSelect(trace.id, position), [onSelect, trace.id]);
    const kind = originLabel(trace);

    return (
      <section className="trace" data-temperature={trace.temperature} aria-label={`Trace ${trace.id}`}>
        <header className={lens.scope === "head" ? "wordy" : undefined}>
          <h2>
            {heading?.(trace) ?? `T = ${trace.temperature}`} {kind && <small>{kind}</small>}
          </h2>
          {hovered !== undefined && hovered < values.length ? (
            <p>
              token {hovered + 1} · {metric.label}: <b>{metricValue(metric, values[hovered])}</b>
            </p>
          ) : (
            <p
              title={`The mean of q’s share outside the plausible set is what one expects to leak. The model’s own belief, p, leaves ${percent(outsideP)} there.`}
            >
              {count(outside)} of {count(values.length)} <span className="noun">tokens </span>
              {trace.origin === "supplied" ? "lie outside" : "leaked"}
              {lens.scope === "head" && " in the head"} (<b className="leak">{percent(leakage)}</b> expected)
            </p>
          )}
        </header>
        <div className="flagged">
          <Strip
            {...{ metric, values, span, selected, hovered }}
            strays={stray}
            onHover={setHovered}
            onSelect={select}
          />
          {apartAt !== undefined && <ApartFlag position={apartAt} span={span} onSelect={select} />}
        </div>
        <TraceText
          key={trace.id}
          {...{ trace, metric, values, apartAt, selected, following }}
          strays={stray}
          onHover={setHovered}
          onSelect={select}
        />
      </section>
    );
  },
);
