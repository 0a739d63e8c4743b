import { useMemo } from "react";
import { hasTail } from "../../metrics/kernel.ts";
import type { Lens } from "../../metrics/reading.ts";
import { truncates } from "../../trace/sampler.ts";
import { useHeat } from "../live/LaneHeat.tsx";
import type { Run } from "../live/state/run.ts";
import { live } from "../live/use-live.ts";
import { useStage } from "../live/use-stage.ts";
import { followLane, useView } from "../navigation.ts";
import { useKeys } from "../reading/use-token-keys.ts";
import { onSlider } from "../url.ts";
import { BigLane } from "./BigLane.tsx";
import { BigLeak } from "./BigLeak.tsx";

function togglePlug(): void {
  live.setTruncation(truncates(live.store.getState().truncation) ? {} : { top_p: 0.9, order: "before" });
}

export function Stage({ run }: { run: Run }) {
  const { traces, followed, pace } = useStage(run);
  const trace = traces[followed];
  const alpha = useView((view) => view.alpha);
  const scope = useMemo(() => (run.traces.every(hasTail) ? "full" : "head"), [run]);
  const lens = useMemo((): Lens => ({ scope, alpha }), [scope, alpha]);
  const { heat, turnable } = useHeat(trace);

  const follow = (by: number) => () => followLane(traces.at((followed + by) % traces.length)?.id);
  const turn = (by: number) => () => {
    const turned = Math.round(100 * (heat + by)) / 100;
    if (turnable && onSlider(turned)) live.setHeat(trace.id, turned);
  };
  useKeys({
    ArrowRight: () => live.step(1),
    ArrowLeft: () => live.step(-1),
    ArrowUp: follow(-1),
    ArrowDown: follow(1),
    "+": turn(0.1),
    "=": turn(0.1),
    "-": turn(-0.1),
  });
  useKeys(
    { ".": live.playOrPause, b: live.playOrPause, r: () => live.replay(), t: turnable ? togglePlug : undefined },
    { repeat: false },
  );

  return (
    <>
      <div className="big-lanes">
        {traces.map((lane) => (
          <BigLane key={lane.id} trace={lane} lens={lens} followed={lane === trace} />
        ))}
      </div>
      <BigLeak trace={trace} vocabulary={run.vocabulary} lens={lens} pace={pace} />
    </>
  );
}
