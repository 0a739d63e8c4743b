import { memo, useMemo } from "react";
import { type Lens, metricRows, runningLeak } from "../../metrics/inspection.ts";
import { metricAt } from "../../metrics/metrics.ts";
import type { Trace } from "../../trace/trace.ts";
import { count, plainPercent, plural } from "../../util/format.ts";
import { useLaneSampler } from "../live/LaneName.tsx";
import { followLane } from "../navigation.ts";
import { originLabel } from "../reading/TraceColumn.tsx";
import { TraceText } from "../reading/TraceText.tsx";
import { keepInSight } from "./screen.ts";

interface BigLaneProps {
  trace: Trace;
  lens: Lens;
  /** It may lie past the tokens that show. */
  apartAt?: number;
  followed: boolean;
}

export const BigLane = memo(({ trace, lens, apartAt, followed }: BigLaneProps) => {
  const metric = metricAt("leakage#", lens.alpha);
  const values = useMemo(() => metricRows(trace, lens.scope).map((row) => row[metric.index]), [trace, lens, metric]);
  const { leakage, stray, outside } = useMemo(() => runningLeak(trace, lens), [trace, lens]);
  const { name, cut } = useLaneSampler(trace);
  const kind = originLabel(trace);
  const isApart = apartAt !== undefined && apartAt < values.length;
  const headSize = trace.steps[trace.steps.length - 1].head.length;
  const follow = () => followLane(trace.id);
  return (
    <section
      className="big-lane"
      ref={followed ? keepInSight : undefined}
      data-temperature={trace.temperature}
      aria-current={followed || undefined}
      aria-label={`Trace ${trace.id}`}
    >
      <header>
        <h2>
          <button type="button" onClick={follow}>
            {name}
          </button>
        </h2>
        <p>
          <b className="leak">{plainPercent(leakage)}</b> leaks{lens.scope === "head" && ` in the top ${headSize}`}
        </p>
        {cut && <p className="lane-cut">{cut}</p>}
        <small>
          {kind && `${kind}: `}
          {count(outside)} of {isApart ? count(values.length) : plural(values.length, "token")}{" "}
          {trace.origin === "supplied" ? "outside" : "leaked"}
          {/* The mark in the text soon scrolls away. */}
          {isApart && (
            <>
              , <span className="apart">came apart at {apartAt + 1}</span>
            </>
          )}
        </small>
      </header>
      <TraceText
        {...{ trace, metric, values, apartAt }}
        strays={stray}
        selected={followed ? values.length - 1 : undefined}
        following
        onSelect={follow}
      />
    </section>
  );
});
