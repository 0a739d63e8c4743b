import { useMemo } from "react";
import { type Lens, readPosition } from "../../metrics/inspection.ts";
import { atTemperature, samplingByPosition } from "../../trace/sampler.ts";
import { parseSampler, printSampler } from "../../trace/sampler-spec.ts";
import type { Trace } from "../../trace/trace.ts";
import type { View } from "../url.ts";

/** The temperature and the cut that are tried at a token, where they are not the recorded ones. */
export type WhatIf = Partial<Pick<View, "t" | "cut">>;

/** A token under the sampler that is tried there, and the sampler that it was recorded with. */
export function useWhatIf(trace: Trace, position: number, lens: Lens, { t, cut }: WhatIf) {
  const step = trace.steps[position];
  const recorded = useMemo(() => samplingByPosition(trace)[position], [trace, position]);
  const isRecut = cut !== undefined && cut !== printSampler(recorded);
  const reading = useMemo(() => {
    const temperature = t ?? recorded.temperature;
    const tried = isRecut ? { ...parseSampler(cut), temperature } : atTemperature(recorded, temperature);
    return readPosition(step, tried, lens, trace.origin);
  }, [step, recorded, t, cut, isRecut, lens, trace.origin]);
  return { reading, recorded, isRecut };
}
