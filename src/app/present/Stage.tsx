import { type CSSProperties, useMemo } from "react";
import { nextApart } from "../../metrics/cursor.ts";
import type { Lens } from "../../metrics/inspection.ts";
import { hasTail } from "../../metrics/kernel.ts";
import { type Sampler, truncates } from "../../trace/sampler.ts";
import { useLaneSampler } from "../live/LaneName.tsx";
import type { Run } from "../live/state/run.ts";
import { live } from "../live/use-live.ts";
import { useSpaceKey } from "../live/use-space-key.ts";
import { useStage } from "../live/use-stage.ts";
import { followLane, useView } from "../navigation.ts";
import { useApartAt } from "../reading/use-apart-at.ts";
import { useKeys } from "../ui/use-keys.ts";
import { MOST_LANES, onSlider } from "../url.ts";
import { BigLane } from "./BigLane.tsx";
import { BigLeak } from "./BigLeak.tsx";

/** More lanes than this go into another row. */
const MOST_COLUMNS = 6;

function toggleCut({ temperature, ...cut }: Sampler): Sampler {
  return truncates(cut) ? { temperature } : { temperature, top_p: 0.9, order: "before" };
}

export function Stage({ run }: { run: Run }) {
  const { traces, followed, pace } = useStage(run);
  const trace = traces[followed];
  useSpaceKey();
  const apartAt = useApartAt(run.traces);
  const alpha = useView((view) => view.alpha);
  const scope = useMemo(() => (run.traces.every(hasTail) ? "full" : "head"), [run]);
  const lens = useMemo((): Lens => ({ scope, alpha }), [scope, alpha]);
  const { sampler, turnable } = useLaneSampler(trace);

  const follow = (by: number) => () => followLane(traces.at((followed + by) % traces.length)?.id);
  const turn = (by: number) => () => {
    const temperature = Math.round(100 * (sampler.temperature + by)) / 100;
    if (turnable && onSlider(temperature)) live.turn(trace.id, (now) => ({ ...now, temperature }));
  };
  function windToApart(): void {
    const to = nextApart(apartAt, { trace: followed, position: trace.steps.length - 1 });
    if (!to) return;
    followLane(traces[to.trace].id);
    live.windTo(to.position);
  }
  useKeys({
    ArrowUp: follow(-1),
    ArrowDown: follow(1),
    "+": turn(0.1),
    "=": turn(0.1),
    "-": turn(-0.1),
  });
  useKeys(
    {
      ".": live.playOrPause,
      a: windToApart,
      b: live.playOrPause,
      r: () => live.replay(),
      t: turnable ? () => live.turn(trace.id, toggleCut) : undefined,
    },
    { repeat: false },
  );

  const rows = Math.ceil(traces.length / MOST_COLUMNS);
  const columns = Math.ceil(traces.length / rows);
  return (
    <>
      <div
        className={traces.length > MOST_LANES ? "big-lanes many" : "big-lanes"}
        style={{ "--columns": columns } as CSSProperties}
      >
        {traces.map((lane, index) => (
          <BigLane key={lane.id} trace={lane} lens={lens} apartAt={apartAt[index]} followed={lane === trace} />
        ))}
      </div>
      <BigLeak trace={trace} vocabulary={run.vocabulary} lens={lens} pace={pace} />
    </>
  );
}
