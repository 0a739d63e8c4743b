import { useMemo, useState } from "react";
import { CandidateBars } from "../../charts/CandidateBars.tsx";
import { Cumulative } from "../../charts/Cumulative.tsx";
import { Leak } from "../../charts/Leak.tsx";
import { candidatesOf } from "../../core/candidates.ts";
import { type Lens, readPosition } from "../../core/reading.ts";
import type { Vocabulary } from "../../core/text.ts";
import { type Trace, temperaturesOf } from "../../core/trace.ts";
import { useView } from "../../state/navigation.ts";
import type { TokenMoves } from "../reading/use-token-keys.ts";
import { LensChoices } from "./LensChoices.tsx";
import { MetricList } from "./MetricList.tsx";
import { Sentence } from "./Sentence.tsx";
import { SheetHandle } from "./SheetHandle.tsx";
import { TemperatureSlider } from "./TemperatureSlider.tsx";
import { TokenButtons } from "./TokenButtons.tsx";

interface InspectorProps {
  trace: Trace;
  position: number;
  vocabulary: Vocabulary;
  lens: Lens;
  hasTail: boolean;
  hasStrays: boolean;
  /** Tokens are arriving too fast to be animated or read aloud. */
  streaming: boolean;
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
  streaming,
  moves,
  onTemperature,
}: InspectorProps) {
  const step = trace.steps[position];
  const recorded = temperaturesOf(trace)[position];
  const temperature = useView((view) => view.t) ?? recorded;
  const panel = useView((view) => view.show);
  const reading = useMemo(() => readPosition(step, temperature, lens), [step, temperature, lens]);
  const candidates = useMemo(() => candidatesOf(step, vocabulary), [step, vocabulary]);
  const [hovered, onHover] = useState<number>();
  const [open, setOpen] = useState(false);
  const pictured = { reading, candidates, hovered, onHover };

  return (
    <section className={open ? "inspector open" : "inspector"} aria-label="Token inspector">
      <SheetHandle open={open} onChange={setOpen} />
      <Sentence reading={reading} trace={trace} position={position} recorded={recorded} announce={!streaming} />
      <TemperatureSlider value={temperature} recorded={recorded} onChange={onTemperature} />
      <div className="toolbar">
        <TokenButtons position={position} length={trace.steps.length} hasStrays={hasStrays} moves={moves} />
        <LensChoices lens={lens} hasTail={hasTail} headSize={step.head.length} panel={panel} />
      </div>
      {panel === "metrics" ? (
        <MetricList reading={reading} />
      ) : (
        <div className="pictures">
          <CandidateBars {...pictured} />
          <Leak {...pictured} still={streaming} />
          <Cumulative reading={reading} />
        </div>
      )}
    </section>
  );
}
