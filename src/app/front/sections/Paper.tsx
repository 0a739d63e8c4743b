import { sum } from "d3";
import { type CSSProperties, useState } from "react";
import type { Analysis } from "../../../analysis/analysis.ts";
import { fixed } from "../../../figures/format.ts";
import { reported } from "../../../metrics/paper-features.ts";
import { MAIN_STUDY, studyTitle } from "../../../study/listing.ts";
import type { Study } from "../../../study/reader.ts";
import { modelName } from "../../../trace/provenance.ts";
import { PAPER_TEMPERATURES } from "../../../trace/trace.ts";
import { plainPercent, plural } from "../../../util/format.ts";
import { linkTo } from "../../navigation.ts";
import { Slider } from "../Slider.tsx";
import { type Claim, correlateTopFeature, describeClaims, listClaims } from "./claims.ts";
import { Finding, Section } from "./Section.tsx";
import { WithAnalysis } from "./WithAnalysis.tsx";

function ClaimBars({ claim, format }: { claim: Claim; format(value: number): string }) {
  const bar = (side: "reported" | "own", name: string) => (
    <p className={side}>
      <span>{name}</span> <b>{format(claim[side])}</b>
      <i style={{ "--share": claim[side] } as CSSProperties} />
    </p>
  );
  return (
    <div className="claim">
      <h3>{claim.name}</h3>
      {bar("reported", "reported")}
      {bar("own", "this study")}
    </div>
  );
}

function Exhibit({ study, analysis }: { study: Study; analysis: Analysis }) {
  const [t, setT] = useState(1.5);
  const claims = listClaims(analysis, t);
  return (
    <>
      <Slider label="Compare at" stops={PAPER_TEMPERATURES} value={t} onChange={setT} />
      {claims.map((claim, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a claim's name changes with the temperature, and its bars glide
        <ClaimBars key={i} claim={claim} format={plainPercent} />
      ))}
      <ClaimBars claim={correlateTopFeature(analysis)} format={(value) => fixed(value, 3)} />
      <p className="aside">
        This study is {plural(analysis.prompts.length, "prompt")} on {studyTitle(study.manifest)}, with model-labelled
        rankings.
      </p>
      <Finding phrase={describeClaims(t, claims)} />
    </>
  );
}

export function Paper() {
  const { citation, setup } = reported;
  return (
    <Section
      step={6}
      title="What the paper claims"
      onward={{
        href: linkTo("figures", { study: MAIN_STUDY, figure: "scorecard" }),
        label: "See which claims hold, on the scorecard",
      }}
      figure={
        <WithAnalysis name={MAIN_STUDY} scope="head" ranked what="the study’s results">
          {(analysis, study) => <Exhibit {...{ study, analysis }} />}
        </WithAnalysis>
      }
    >
      <p>
        <a href={`https://arxiv.org/abs/${citation.arxiv}`} rel="noreferrer">
          “Before and After Temperature”
        </a>{" "}
        gave {plural(sum(Object.values(setup.prompts)), "creative prompt")} to {modelName({ model: setup.model })} at
        three temperatures, and had judges rank the replies for creativity.
      </p>
      <p>
        It claims that one can predict those rankings without reading a word, from <b className="p">p</b> and{" "}
        <b className="q">q</b> alone. Its best measure is the size of the plausible set where the model is surest. By
        its own account, that tells the hottest reply from the other two, but not those from each other.
      </p>
      <p>
        This site repeats the experiment with a smaller model and other prompts, and puts its numbers beside the
        reported ones.
      </p>
    </Section>
  );
}
