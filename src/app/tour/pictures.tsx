import { type CSSProperties, useState } from "react";
import { Bucket } from "../../charts/Bucket.tsx";
import { CandidateBars } from "../../charts/CandidateBars.tsx";
import { Leak } from "../../charts/Leak.tsx";
import { metricTone } from "../../charts/shading.ts";
import { METRIC, type Metric } from "../../metrics/metrics.ts";
import { modelName } from "../../trace/provenance.ts";
import { TraceColumn } from "../reading/TraceColumn.tsx";
import type { Scene } from "./scene.ts";

const ignore = () => {};

/** A chart of the tour's token, under the text that leads up to it. */
function OnToken({ scene, Chart }: { scene: Scene; Chart: typeof CandidateBars | typeof Leak | typeof Bucket }) {
  const { prompt, before, traces, reading, candidates } = scene;
  const [hovered, onHover] = useState<number>();
  return (
    <>
      <blockquote>
        <small>
          {modelName({ model: traces[0].provenance.model })} was asked: <bdi>{prompt.text ?? prompt.id}</bdi>
        </small>
        <bdi>{before}</bdi>
        <mark>?</mark>
      </blockquote>
      <Chart {...{ reading, candidates, hovered, onHover }} />
    </>
  );
}

export const Bars = (scene: Scene) => <OnToken scene={scene} Chart={CandidateBars} />;
export const Bands = (scene: Scene) => <OnToken scene={scene} Chart={Leak} />;
export const Spill = (scene: Scene) => <OnToken scene={scene} Chart={Bucket} />;

function Text({ nearest, lens, metric }: Scene & { metric: Metric }) {
  return (
    <div className="tour-text" style={{ "--tone": metricTone(metric) } as CSSProperties}>
      <TraceColumn
        key={nearest.id}
        trace={nearest}
        {...{ metric, lens }}
        span={nearest.steps.length}
        following={false}
        onSelect={ignore}
      />
      <p>Colour: {metric.meaning.toLowerCase()} Underlined: drawn from outside the plausible set.</p>
    </div>
  );
}

export const Widths = (scene: Scene) => <Text {...scene} metric={METRIC.n90_p} />;
export const Leaks = (scene: Scene) => <Text {...scene} metric={METRIC.leakage90} />;
