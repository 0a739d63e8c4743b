import { firstSampler, lastSampler, truncates } from "../../trace/sampler.ts";
import type { Trace } from "../../trace/trace.ts";
import { cutName } from "../ui/CutSelect.tsx";
import { SLIDER } from "../url.ts";
import { canGrow } from "./state/run.ts";
import { type LiveState, nextSampler } from "./state/state.ts";
import { live, useLive } from "./use-live.ts";

const fromTo = (first: string | number, now: string | number) => (first === now ? now : `${first} → ${now}`);

const hasAnyCut = (state: LiveState) =>
  state.run?.traces.some((trace) => truncates(firstSampler(trace)) || truncates(nextSampler(state, trace)));

/**
 * What a lane's next token will be drawn with, and whether that can still be changed. Its name says where it began too.
 * Beside a lane with a cut, every lane names its own.
 */
export function useLaneSampler(trace: Trace) {
  const turnable = useLive(({ run, shown }) => run?.key !== undefined && shown === undefined) && canGrow(trace);
  const turned = useLive((state) => state.turned[trace.id]);
  const [first, sampler] = [firstSampler(trace), (turnable && turned) || lastSampler(trace)];
  const isGreedy = first.temperature === 0 && sampler.temperature === 0;
  return {
    sampler,
    turnable,
    name: isGreedy ? "Greedy" : `T = ${fromTo(first.temperature, sampler.temperature)}`,
    cut: useLive(hasAnyCut) && (isGreedy ? "the top token only" : fromTo(cutName(first), cutName(sampler))),
  };
}

/** A lane's sampler. Its temperature can be turned here while it is being written. */
export function LaneName({ trace }: { trace: Trace }) {
  const { sampler, turnable, name, cut } = useLaneSampler(trace);
  const first = firstSampler(trace);
  return (
    <>
      <span className="lane-heat">
        {turnable && (
          <input
            type="range"
            aria-label={`Heat of the lane that began at ${trace.temperature}${truncates(first) ? ` with ${cutName(first)}` : ""}`}
            title="Changes the temperature from the next token on"
            {...SLIDER}
            value={sampler.temperature}
            onChange={({ target }) => live.turn(trace.id, (now) => ({ ...now, temperature: target.valueAsNumber }))}
          />
        )}
        {name}
      </span>
      {cut && <span className="lane-cut"> {cut}</span>}
    </>
  );
}
