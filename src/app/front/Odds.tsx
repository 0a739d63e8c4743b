import { useMemo } from "react";
import { Leak } from "../../charts/Leak.tsx";
import { readPosition } from "../../metrics/inspection.ts";
import { listCandidates } from "../../trace/candidates.ts";
import { atTemperature, samplingByPosition } from "../../trace/sampler.ts";
import type { Vocabulary } from "../../trace/text.ts";
import type { Passage } from "./passages.ts";
import { useEased } from "./use-eased.ts";

/** The leak at one token of a passage, in plain words. It swells to a new temperature, where a jump would hide what moved. */
export function Odds({
  passage,
  position,
  vocabulary,
}: {
  passage: Passage;
  position: number;
  vocabulary: Vocabulary;
}) {
  const { trace, lens } = passage;
  const step = trace.steps[position];
  const sampling = useMemo(() => samplingByPosition(trace)[position], [trace, position]);
  const candidates = useMemo(() => listCandidates(step, vocabulary), [step, vocabulary]);
  const temperature = useEased(sampling.temperature);
  const reading = useMemo(
    () => readPosition(step, atTemperature(sampling, temperature), lens, trace.origin),
    [step, sampling, temperature, lens, trace],
  );
  const { unknownQ } = reading.kernel;
  if (unknownQ) return <p className="chart">The odds are unknown here, since {unknownQ}.</p>;
  return <Leak plain {...{ reading, candidates }} />;
}
