import { lastSampler } from "../../trace/sampler.ts";
import type { Trace } from "../../trace/trace.ts";
import { SLIDER } from "../url.ts";
import { canGrow } from "./state/run.ts";
import { live, useLive } from "./use-live.ts";

/** The temperature that a lane's next token will be drawn at, and whether that can still be changed. */
export function useHeat(trace: Trace): { heat: number; turnable: boolean; name: string } {
  const turnable = useLive(({ run, shown }) => run?.key !== undefined && shown === undefined) && canGrow(trace);
  const turned = useLive(({ heat }) => heat[trace.id]);
  const heat = (turnable && turned) || lastSampler(trace).temperature;
  return { heat, turnable, name: `T = ${heat === trace.temperature ? heat : `${trace.temperature} → ${heat}`}` };
}

/** A lane's temperature, which can be turned while it is being written. */
export function LaneHeat({ trace }: { trace: Trace }) {
  const { heat, turnable, name } = useHeat(trace);
  if (!turnable) return name;
  return (
    <span className="lane-heat">
      <input
        type="range"
        aria-label={`Heat of the lane that began at ${trace.temperature}`}
        title="Changes the temperature from the next token on"
        {...SLIDER}
        value={heat}
        onChange={({ target }) => live.setHeat(trace.id, target.valueAsNumber)}
      />
      {name}
    </span>
  );
}
