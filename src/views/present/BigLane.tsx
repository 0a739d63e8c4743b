import { memo, useMemo } from "react";
import { percent } from "../../core/format.ts";
import { metricAt } from "../../core/metrics.ts";
import { type Lens, metricRows, runningLeak } from "../../core/reading.ts";
import type { Trace } from "../../core/trace.ts";
import { followLane } from "../../state/navigation.ts";
import { useHeat } from "../live/LaneHeat.tsx";
import { TraceText } from "../reading/TraceText.tsx";

const ignore = () => {};

export const BigLane = memo(({ trace, lens, followed }: { trace: Trace; lens: Lens; followed: boolean }) => {
  const metric = metricAt("leakage#", lens.alpha);
  const values = useMemo(() => metricRows(trace, lens.scope).map((row) => row[metric.index]), [trace, lens, metric]);
  const { leakage, outsideP, stray, outside } = useMemo(() => runningLeak(trace, lens), [trace, lens]);
  const withinHead = useMemo(() => runningLeak(trace, { ...lens, scope: "head" }).leakage, [trace, lens]);
  const { heat } = useHeat(trace);
  const follow = () => followLane(trace.id);
  return (
    <section
      className="big-lane"
      data-temperature={trace.temperature}
      aria-current={followed || undefined}
      aria-label={`Trace ${trace.id}`}
    >
      <header>
        <h2>
          <button type="button" onClick={follow}>
            T = {heat}
          </button>
        </h2>
        <p>
          <b className="leak">{percent(leakage)}</b> leaks
        </p>
        <small>
          {[
            `${outside} outside`,
            `p: ${percent(outsideP)}`,
            lens.scope === "full" ? `top K: ${percent(withinHead)}` : "within the head",
          ].join(" · ")}
        </small>
      </header>
      <TraceText
        {...{ trace, metric, values }}
        strays={stray}
        selected={followed ? values.length - 1 : undefined}
        following
        onHover={ignore}
        onSelect={follow}
      />
    </section>
  );
});
