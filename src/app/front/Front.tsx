import "./front.css";
import { useQuery } from "@tanstack/react-query";
import { sum } from "d3";
import { useRef } from "react";
import { findFrontStudy, MAIN_STUDY, studyTitle } from "../../study/listing.ts";
import { studyCaveats } from "../../study/manifest.ts";
import type { Study } from "../../study/reader.ts";
import { plural } from "../../util/format.ts";
import { useSeen } from "../figures/use-seen.ts";
import { linkTo, useView } from "../navigation.ts";
import { studyName } from "../queries.ts";
import { siteListingsQuery } from "../studies/study-catalogue.ts";
import { WithStudy } from "../studies/WithStudy.tsx";
import { Boundary, lazyView } from "../ui/Boundary.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Loaded } from "../ui/Loading.tsx";
import { Dial } from "./Dial.tsx";

const Article = lazyView(() => import("./Article.tsx"));

const IDEA = (
  <header>
    <h1>What temperature does to a language model</h1>
    <p>
      A chatbot picks each word by chance, using <b className="p">its own odds</b>; turn up the{" "}
      <b className="q">temperature</b>, and the odds leak to the <b className="leak">long shots</b>.
    </p>
  </header>
);

function StudyHeading({ study: { manifest } }: { study: Study }) {
  const { description, prompts } = manifest;
  const texts = sum(prompts, ({ traces }) => traces);
  return (
    <header>
      <h1>A study of {studyTitle(manifest)}</h1>
      <p dir="auto">
        {description ??
          `${plural(texts, "text")} for ${plural(prompts.length, "prompt")}, with the model’s odds at every word.`}
      </p>
    </header>
  );
}

function Page({ study, isBundled }: { study: Study; isBundled: boolean }) {
  const [watch, isSeen] = useSeen<HTMLDivElement>("0px");
  const isLinked = useView((view) => view.step !== undefined);
  const below = useRef<HTMLDivElement>(null);
  const own = { study: studyName(study) };
  const caveats = studyCaveats(study.manifest);
  return (
    <article className="front">
      <div className="opening">
        {isBundled ? IDEA : <StudyHeading study={study} />}
        <div className="dial">
          <Dial study={study} />
        </div>
        {caveats.length > 0 && <p className="note">{caveats.join(" ")}</p>}
        <p className="onward">
          <button type="button" className="primary" onClick={() => below.current?.scrollIntoView()}>
            How it works <Icon name="down" />
          </button>
          <a className="button" href={isBundled ? linkTo("live") : linkTo("explore", own)}>
            {isBundled ? "Try your own prompt" : "Read every text"}
          </a>
          <a className="button" href={linkTo("figures", isBundled ? { study: MAIN_STUDY } : own)}>
            {isBundled ? "Does the paper hold up?" : "See the results"}
          </a>
          {isBundled && <small>Real texts and odds, recorded from {studyTitle(study.manifest)}</small>}
        </p>
      </div>
      <div ref={below}>
        <div className="sections" ref={watch}>
          <Boundary>{(isSeen || isLinked) && <Article {...{ study, isBundled }} />}</Boundary>
        </div>
      </div>
    </article>
  );
}

/** An article that one can operate. On a site of someone's own studies, it is told with the first of them. */
export function Front() {
  return (
    <Loaded query={useQuery(siteListingsQuery)} what="the list of studies">
      {(listings) => {
        const { name, isBundled } = findFrontStudy(listings);
        return <WithStudy name={name}>{(study) => <Page {...{ study, isBundled }} />}</WithStudy>;
      }}
    </Loaded>
  );
}
