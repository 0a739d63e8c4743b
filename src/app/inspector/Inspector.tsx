import { useMemo, useState } from "react";
import { CandidateBars } from "../../charts/CandidateBars.tsx";
import { Cumulative } from "../../charts/Cumulative.tsx";
import { Leak } from "../../charts/Leak.tsx";
import { glideFor } from "../../charts/use-glide.ts";
import { type Lens, readPosition } from "../../metrics/inspection.ts";
import { listCandidates } from "../../trace/candidates.ts";
import { atTemperature, samplingByPosition, type Truncation } from "../../trace/sampler.ts";
import { parseSampler, printSampler } from "../../trace/sampler-spec.ts";
import type { Vocabulary } from "../../trace/text.ts";
import type { Trace } from "../../trace/trace.ts";
import { navigate, useView } from "../navigation.ts";
import type { TokenMoves } from "../reading/use-token-keys.ts";
import { CutSelect } from "../ui/CutSelect.tsx";
import type { View } from "../url.ts";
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
  /** Holds the inspector on this token, and tries another temperature or cut there. */
  onWhatIf(change: Partial<Pick<View, "t" | "cut">>): void;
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
  onWhatIf,
}: InspectorProps) {
  const step = trace.steps[position];
  const sampling = useMemo(() => samplingByPosition(trace)[position], [trace, position]);
  const temperature = useView((view) => view.t) ?? sampling.temperature;
  const recordedCut = printSampler(sampling);
  const cut = useView((view) => view.cut) ?? recordedCut;
  const tryCut = (tried: Truncation) =>
    onWhatIf({ cut: printSampler(tried) === recordedCut ? undefined : printSampler(tried) });
  const panel = useView((view) => view.show);
  const reading = useMemo(() => {
    const tried = cut === recordedCut ? atTemperature(sampling, temperature) : { ...parseSampler(cut), temperature };
    return readPosition(step, tried, lens, trace.origin);
  }, [step, sampling, temperature, cut, recordedCut, lens, trace.origin]);
  const { rain, pour } = useRain(step);
  const branch = onBranch && ((pick?: number) => onBranch(trace.id, position, reading.sampling, pick));
  const candidates = useMemo(() => listCandidates(step, vocabulary), [step, vocabulary]);
  const [hovered, onHover] = useState<number>();
  const [open, setOpen] = useState(false);
  const pictured = { reading, candidates, hovered, onHover };

  return (
    <section className={open ? "inspector open" : "inspector"} aria-label="Token inspector">
      <SheetHandle open={open} onChange={setOpen} />
      <Sentence reading={reading} trace={trace} position={position} recorded={sampling} announce={!pace} />
      <TemperatureSlider
        value={temperature}
        recorded={sampling.temperature}
        label={
          <>
            What if T were <b>{temperature}</b>, with{" "}
            <CutSelect aria-label="Cut" value={reading.sampling} also={sampling} onChange={tryCut} />?
          </>
        }
        note={
          !hasTail && cut !== recordedCut && cut !== "none" && !reading.kernel.unknownQ
            ? "With no tail, the cut is placed within the head."
            : undefined
        }
        onChange={(t) => onWhatIf({ t })}
        onReset={cut === recordedCut ? undefined : () => onWhatIf({ t: undefined, cut: undefined })}
      />
      <div className="toolbar">
        <TokenButtons position={position} length={trace.steps.length} hasStrays={hasStrays} moves={moves}>
          <button
            type="button"
            aria-keyshortcuts="D"
            disabled={reading.kernel.unknownQ !== undefined}
            onClick={() => {
              navigate({ show: "pictures" });
              setOpen(true);
              pour();
            }}
          >
            Draw 1,000
          </button>
          {branch && (
            <BranchMenu reading={reading} candidates={candidates} onOpen={() => onWhatIf({})} onBranch={branch} />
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
