import { greatestIndex } from "d3";
import { useMemo } from "react";
import { useView } from "../navigation.ts";
import { type Run, rewindTraces } from "./state/run.ts";
import { currentPace } from "./state/state.ts";
import { useLive } from "./use-live.ts";

/** A run as it is on screen: its traces so far, the one that is followed, and while tokens arrive, their pace. */
export function useStage(run: Run) {
  const shown = useLive((state) => state.shown);
  const pace = useLive(currentPace);
  const named = useView((view) => view.trace);
  const traces = useMemo(() => rewindTraces(run.traces, shown), [run, shown]);
  const index = traces.findIndex(({ id }) => id === named);
  // Until one is chosen, the trace that began hottest: turning a lane's temperature must not move the inspector.
  const followed = index < 0 ? (greatestIndex(traces, (trace) => trace.temperature) ?? 0) : index;
  return { traces, followed, pace };
}
