import { type CSSProperties, useMemo, useState } from "react";
import { Leak } from "../../charts/Leak.tsx";
import { metricTone } from "../../charts/shading.ts";
import { type Lens, markOutsideDraws, metricRows } from "../../metrics/inspection.ts";
import { hasTail } from "../../metrics/kernel.ts";
import { metricAt } from "../../metrics/metrics.ts";
import type { PromptEntry } from "../../study/manifest.ts";
import { listCandidates } from "../../trace/candidates.ts";
import { modelName } from "../../trace/provenance.ts";
import type { Vocabulary } from "../../trace/text.ts";
import type { Trace } from "../../trace/trace.ts";
import { Sentence } from "../inspector/Sentence.tsx";
import { TemperatureSlider } from "../inspector/TemperatureSlider.tsx";
import { useWhatIf } from "../inspector/use-what-if.ts";
import { useView } from "../navigation.ts";
import { TraceText } from "../reading/TraceText.tsx";
import { useKeys } from "../ui/use-keys.ts";
import { viewHash } from "../url.ts";

interface PassageProps {
  prompt: PromptEntry;
  trace: Trace;
  vocabulary: Vocabulary;
  /** The position that is chosen at first. */
  start: number;
}

/** A text, the leak at one of its tokens, and the slider. It leaves the URL alone, since a frame shares its page's Back. */
export function Passage({ prompt, trace, vocabulary, start }: PassageProps) {
  const view = useView();
  const [position, setPosition] = useState(start);
  const [t, setT] = useState(view.t);
  const [hovered, onHover] = useState<number>();
  const { alpha, cut } = view;
  const scope = hasTail(trace) ? view.scope : "head";
  const lens = useMemo((): Lens => ({ scope, alpha }), [scope, alpha]);
  const metric = metricAt(view.shade, alpha);
  const values = useMemo(() => metricRows(trace, scope).map((row) => row[metric.index]), [trace, scope, metric]);
  const strays = useMemo(() => markOutsideDraws(trace, lens), [trace, lens]);
  const { reading, recorded } = useWhatIf(trace, position, lens, { t, cut });
  const candidates = useMemo(() => listCandidates(reading.step, vocabulary), [reading.step, vocabulary]);
  useKeys({
    ArrowLeft: () => setPosition(Math.max(0, position - 1)),
    ArrowRight: () => setPosition(Math.min(trace.steps.length - 1, position + 1)),
  });

  const explore = viewHash({ ...view, route: "explore", prompt: prompt.id, trace: trace.id, position, t });
  return (
    <>
      <h1 dir="auto" title={prompt.text}>
        {prompt.text ?? prompt.id}
      </h1>
      <section
        aria-label={`Trace ${trace.id}`}
        data-temperature={trace.temperature}
        style={{ "--tone": metricTone(metric) } as CSSProperties}
      >
        <TraceText {...{ trace, metric, values, strays }} selected={position} onSelect={setPosition} />
      </section>
      <section aria-label="Token inspector">
        <Sentence {...{ reading, trace, position, recorded }} announce />
        {!reading.kernel.unknownQ && <Leak {...{ reading, candidates, hovered, onHover }} />}
        <TemperatureSlider value={reading.temperature} recorded={recorded.temperature} onChange={setT} />
      </section>
      <footer>
        <span>
          {modelName({ model: trace.provenance.model })}
          <span className="hint"> · Choose any token of the text</span>
        </span>
        <a href={explore} target="_blank" rel="noopener">
          Open in Thermoscope
        </a>
      </footer>
    </>
  );
}
