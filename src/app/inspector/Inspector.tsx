import "./inspector.css";
import { useMemo, useState } from "react";
import { CandidateBars } from "../../charts/CandidateBars.tsx";
import { Cumulative } from "../../charts/Cumulative.tsx";
import { Leak } from "../../charts/Leak.tsx";
import { glideFor } from "../../charts/use-glide.ts";
import type { Lens } from "../../metrics/inspection.ts";
import { listCandidates } from "../../trace/candidates.ts";
import type { Truncation } from "../../trace/sampler.ts";
import { printSampler } from "../../trace/sampler-spec.ts";
import type { Vocabulary } from "../../trace/text.ts";
import type { Trace } from "../../trace/trace.ts";
import { useView } from "../navigation.ts";
import { CutSelect } from "../ui/CutSelect.tsx";
import { AfterPaint } from "./AfterPaint.tsx";
import { BranchMenu, type OnBranch } from "./BranchMenu.tsx";
import { MetricList } from "./MetricList.tsx";
import { Sentence } from "./Sentence.tsx";
import { SheetHandle } from "./SheetHandle.tsx";
import { TemperatureSlider } from "./TemperatureSlider.tsx";
import { TokenButtons, type TokenMoves } from "./TokenButtons.tsx";
import { useRain } from "./use-rain.ts";
import { useWhatIf, type WhatIf } from "./use-what-if.ts";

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
  /** Holds the inspector on this token, and tries another temperature or cut there. */
  onWhatIf(change: WhatIf): void;
}

/** One token, in a sentence and in pictures or metrics. On a narrow screen it is a bottom sheet. */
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
  onWhatIf,
}: InspectorProps) {
  const step = trace.steps[position];
  const { t, cut, show } = useView();
  const { reading, recorded, isRecut } = useWhatIf(trace, position, lens, { t, cut });
  const { temperature, kernel } = reading;
  const tryCut = (tried: Truncation) =>
    onWhatIf({ cut: printSampler(tried) === printSampler(recorded) ? undefined : printSampler(tried) });
  const { rain, pour } = useRain(step);
  const branch = onBranch && ((pick?: number) => onBranch(trace.id, position, reading.sampling, pick));
  const candidates = useMemo(() => listCandidates(step, vocabulary), [step, vocabulary]);
  const [hovered, onHover] = useState<number>();
  const [open, setOpen] = useState(false);
  const pictured = { reading, candidates, hovered, onHover };

  return (
    <section className={open ? "inspector open" : "inspector"} data-show={show} aria-label="Token inspector">
      <SheetHandle open={open} onChange={setOpen} />
      <Sentence {...{ reading, trace, position, recorded }} announce={!pace} />
      <TemperatureSlider
        value={temperature}
        recorded={recorded.temperature}
        note={
          !hasTail && isRecut && cut !== "none" && !kernel.unknownQ
            ? "With no tail, the cut is placed within the head."
            : undefined
        }
        onChange={(t) => onWhatIf({ t })}
        onReset={isRecut ? () => onWhatIf({ t: undefined, cut: undefined }) : undefined}
      >
        <span className="with-cut">
          , with <CutSelect aria-label="Cut" value={reading.sampling} also={recorded} onChange={tryCut} />
        </span>
      </TemperatureSlider>
      <TokenButtons position={position} length={trace.steps.length} hasStrays={hasStrays} moves={moves}>
        {branch && (
          <BranchMenu reading={reading} candidates={candidates} onOpen={() => onWhatIf({})} onBranch={branch} />
        )}
      </TokenButtons>
      {/* The pictures take as long to draw as all else. Tokens that keep arriving would keep them waiting. */}
      <AfterPaint subject={pace ? undefined : step}>
        {show === "metrics" || kernel.unknownQ ? (
          <MetricList reading={reading} />
        ) : (
          <div className="pictures">
            <div className="leak-picture">
              <Leak {...pictured} glideMs={glideFor(pace)} rain={rain} />
              <button type="button" className="link" aria-keyshortcuts="D" onClick={pour}>
                Draw 1,000
              </button>
            </div>
            <CandidateBars {...pictured} onPick={branch} />
            {(show === "pictures" || open) && <Cumulative reading={reading} />}
          </div>
        )}
      </AfterPaint>
    </section>
  );
}
