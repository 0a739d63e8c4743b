import { memo, useMemo } from "react";
import { type Lens, metricRows, runningLeak } from "../../metrics/inspection.ts";
import { metricAt } from "../../metrics/metrics.ts";
import { truncates } from "../../trace/sampler.ts";
import type { Trace } from "../../trace/trace.ts";
import { plainPercent } from "../../util/format.ts";
import { useLaneSampler } from "../live/LaneName.tsx";
import { followLane } from "../navigation.ts";
import { originLabel } from "../reading/TraceColumn.tsx";
import { TraceText } from "../reading/TraceText.tsx";

const keepInSight = (lane: HTMLElement | null) => lane?.scrollIntoView({ block: "nearest" });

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
  const { leakage, outsideP, stray, outside } = useMemo(() => runningLeak(trace, lens), [trace, lens]);
  const withinHead = useMemo(() => runningLeak(trace, { ...lens, scope: "head" }).leakage, [trace, lens]);
  const { name, cut } = useLaneSampler(trace);
  // As under the lanes, the paper's measure is given only where nothing is cut.
  const isCut = trace.steps.some(({ sampler }) => sampler && truncates(sampler));
  const head = `leaks in the top ${trace.steps[trace.steps.length - 1].head.length}`;
  const follow = () => followLane(trace.id);
  return (
    <section
      className={lens.scope === "head" ? "big-lane head-only" : "big-lane"}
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
          <b className="leak">{plainPercent(leakage)}</b> leaks
        </p>
        {cut && <p className="lane-cut">{cut}</p>}
        <small>
          <span>
            {/* The mark in the text soon scrolls away. */}
            {apartAt !== undefined && apartAt < values.length && (
              <span className="apart">apart at {apartAt + 1} · </span>
            )}
            {[originLabel(trace), `${outside} outside`, `p itself: ${plainPercent(outsideP)}`]
              .filter(Boolean)
              .join(" · ")}
          </span>{" "}
          <span className="measure">
            {lens.scope === "head" ? head : isCut ? "\u00A0" : `${plainPercent(withinHead)} ${head}`}
          </span>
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
