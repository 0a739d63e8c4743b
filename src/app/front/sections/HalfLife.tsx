import { max } from "d3";
import { useMemo, useState } from "react";
import type { Analysis } from "../../../analysis/analysis.ts";
import { APART_RULE, APART_STRETCH } from "../../../metrics/apart.ts";
import type { Study } from "../../../study/reader.ts";
import { linkTo } from "../../navigation.ts";
import { studyName } from "../../queries.ts";
import { findNearest, Slider } from "../Slider.tsx";
import { LifetimeBars } from "./LifetimeBars.tsx";
import { describeLifetimes, listLifetimes } from "./lifetimes.ts";
import { Finding, Section } from "./Section.tsx";
import { WithAnalysis } from "./WithAnalysis.tsx";

function Exhibit({ analysis }: { analysis: Analysis }) {
  const all = useMemo(() => listLifetimes(analysis), [analysis]);
  const [t, setT] = useState(1.3);
  if (all.length === 0) return <p className="finding">This takes texts that a model wrote, and this study has none.</p>;
  const stops = all.map(({ temperature }) => temperature);
  const lifetimes = all[findNearest(stops, t)];
  return (
    <>
      {all.length > 1 && <Slider label="Written at" stops={stops} value={lifetimes.temperature} onChange={setT} />}
      <LifetimeBars lifetimes={lifetimes} longest={max(analysis.summaries, ({ positions }) => positions) ?? 1} />
      <Finding phrase={describeLifetimes(lifetimes)} />
    </>
  );
}

export function HalfLife({ study }: { study: Study }) {
  const name = studyName(study);
  return (
    <Section
      step={4}
      title="Hot text has a half-life"
      onward={{
        href: linkTo("figures", { study: name, figure: "figure-survival" }),
        label: "See the curves in Figures",
      }}
      figure={
        <WithAnalysis name={name} scope="full" what="the study’s texts">
          {(analysis) => <Exhibit analysis={analysis} />}
        </WithAnalysis>
      }
    >
      <p>
        The model reads whatever it draws. It can usually absorb one odd word, but a few may make it lose the thread.
        Then its plausible set balloons, and even the plausible draws are strange. The damage feeds itself.
      </p>
      <p>
        So with enough heat, texts come apart as atoms decay, each at a moment of its own. The <dfn>half-life</dfn> is
        the length by which half of them have.
      </p>
      <p className="aside">
        A text counts as come apart from {APART_STRETCH}. The lower figure is the doubt of choosing blindly among{" "}
        {Math.round(Math.exp(APART_RULE.threshold))} tokens. A text that ends early counts towards the half-life only
        while it lasts.
      </p>
    </Section>
  );
}
