import { useMemo, useState } from "react";
import { CandidateBars } from "../../charts/CandidateBars.tsx";
import { Cumulative } from "../../charts/Cumulative.tsx";
import { Leak } from "../../charts/Leak.tsx";
import { glideFor } from "../../charts/use-glide.ts";
import { type Lens, readPosition } from "../../metrics/inspection.ts";
import { listCandidates } from "../../trace/candidates.ts";
import { atTemperature, samplingByPosition } from "../../trace/sampler.ts";
import type { Vocabulary } from "../../trace/text.ts";
import type { Trace } from "../../trace/trace.ts";
import { navigate, useView } from "../navigation.ts";
import type { TokenMoves } from "../reading/use-token-keys.ts";
import { BranchMenu, type OnBranch } from "./BranchMenu.tsx";
import { LensChoices } from "./LensChoices.tsx";
import { MetricList } from "./MetricList.tsx";
import { Sentence } from "./Sentence.tsx";
import { SheetHandle } from "./SheetHandle.tsx";
import { TemperatureSlider } from "./TemperatureSlider.tsx";
import { TokenButtons } from "./TokenButtons.tsx";
import { useRain } from "./use-rain.ts";

interface InspectorProps {
  trace: Trace;
  position: number;
  vocabulary: Vocabulary;
  lens: Lens;
  hasTail: boolean;
  hasStrays: boolean;
  /** While the inspector follows tokens as they arrive: how many come each second. */
  pace?: number;
  onBranch?: OnBranch;
  moves: TokenMoves;
  onTemperature: (temperature?: number) => void;
}

/** One token, in a sentence, three pictures and every metric. On a narrow screen it is a bottom sheet. */
export function Inspector({
  trace,
  position,
  vocabulary,
  lens,
  hasTail,
  hasStrays,
  pace,
  onBranch,
  moves,
  onTemperature,
}: InspectorProps) {
  const step = trace.steps[position];
  const sampling = useMemo(() => samplingByPosition(trace)[position], [trace, position]);
  const recorded = sampling.temperature;
  const slid = useView((view) => view.t);
  const temperature = slid ?? recorded;
  const panel = useView((view) => view.show);
  const reading = useMemo(
    () => readPosition(step, atTemperature(sampling, temperature), lens, trace.origin),
    [step, sampling, temperature, lens, trace.origin],
  );
  const { rain, pour } = useRain(step);
  const branch = onBranch && ((pick?: number) => onBranch(trace.id, position, temperature, pick));
  const candidates = useMemo(() => listCandidates(step, vocabulary), [step, vocabulary]);
  const [hovered, onHover] = useState<number>();
  const [open, setOpen] = useState(false);
  const pictured = { reading, candidates, hovered, onHover };

  return (
    <section className={open ? "inspector open" : "inspector"} aria-label="Token inspector">
      <SheetHandle open={open} onChange={setOpen} />
      <Sentence reading={reading} trace={trace} position={position} recorded={recorded} announce={!pace} />
      <TemperatureSlider value={temperature} recorded={recorded} onChange={onTemperature} />
      <div className="toolbar">
        <TokenButtons position={position} length={trace.steps.length} hasStrays={hasStrays} moves={moves}>
          <button
            type="button"
            aria-keyshortcuts="D"
            onClick={() => {
              navigate({ show: "pictures" });
              setOpen(true);
              pour();
            }}
          >
            Draw 1,000
          </button>
          {branch && (
            <BranchMenu
              reading={reading}
              candidates={candidates}
              onOpen={() => onTemperature(slid)}
              onBranch={branch}
            />
          )}
        </TokenButtons>
        <LensChoices lens={lens} hasTail={hasTail} headSize={step.head.length} panel={panel} />
      </div>
      {panel === "metrics" || reading.kernel.unknownQ ? (
        <MetricList reading={reading} />
      ) : (
        <div className="pictures">
          <CandidateBars {...pictured} onPick={branch} />
          <Leak {...pictured} glideMs={glideFor(pace)} rain={rain} />
          <Cumulative reading={reading} />
        </div>
      )}
    </section>
  );
}
