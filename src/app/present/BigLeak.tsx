import { useMemo, useState } from "react";
import { Leak } from "../../charts/Leak.tsx";
import { rainReport } from "../../charts/Rain.tsx";
import { glideFor } from "../../charts/use-glide.ts";
import { type Lens, readPosition } from "../../metrics/inspection.ts";
import { listCandidates } from "../../trace/candidates.ts";
import { samplingByPosition, truncationName } from "../../trace/sampler.ts";
import type { Vocabulary } from "../../trace/text.ts";
import type { Trace } from "../../trace/trace.ts";
import { plainPercent } from "../../util/format.ts";
import { useRain } from "../inspector/use-rain.ts";

interface BigLeakProps {
  trace: Trace;
  vocabulary: Vocabulary;
  lens: Lens;
  pace?: number;
}

/** The leak at a trace's newest token: over the whole vocabulary, and smaller, as the paper measures it. */
export function BigLeak({ trace, vocabulary, lens, pace }: BigLeakProps) {
  const position = trace.steps.length - 1;
  const step = trace.steps[position];
  const [reading, withinHead] = useMemo(() => {
    const sampling = samplingByPosition(trace)[position];
    return [lens.scope, "head" as const].map((scope) => readPosition(step, sampling, { ...lens, scope }, trace.origin));
  }, [trace, position, step, lens]);
  const candidates = useMemo(() => listCandidates(step, vocabulary), [step, vocabulary]);
  const [hovered, onHover] = useState<number>();
  const { rain } = useRain(step);
  const head = `within the top ${step.head.length}`;
  // The paper cuts nothing. Its measure finds a plausible set of its own, which a cut on the whole of p does not match.
  const cut = truncationName(reading.sampling);
  const { unknownQ } = reading.kernel;
  return (
    <section className="big-leak" aria-label="The leak at the newest token">
      <div className="numbers" aria-live={pace ? "off" : "polite"} aria-atomic>
        <p>
          At this token, at T = {reading.temperature}
          {cut && <span className="cut"> with {cut}</span>}
        </p>
        <p>
          <b className="leak">{plainPercent(reading.leakage)}</b> leaks{" "}
          {lens.scope === "full" ? "over the whole vocabulary" : head}
        </p>
        {lens.scope === "full" && !cut && (
          <p>
            <b className="leak">{plainPercent(withinHead.leakage)}</b> {head}, as the paper counts
          </p>
        )}
        {unknownQ ? <p>It is unknown: {unknownQ}.</p> : rain && <p>{rainReport(rain, reading)}</p>}
      </div>
      {!unknownQ && <Leak {...{ reading, candidates, rain, hovered, onHover }} glideMs={glideFor(pace)} />}
    </section>
  );
}
