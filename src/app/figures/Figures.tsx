import "../../charts/drawing.css";
import "./figures.css";
import "./sidebar.css";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useCallback, useEffect, useState } from "react";
import type { Need } from "../../figures/figures.ts";
import { studyTitle } from "../../study/listing.ts";
import type { Study } from "../../study/reader.ts";
import { navigate, useView } from "../navigation.ts";
import { studyName } from "../queries.ts";
import { ConditionPicker } from "../studies/ConditionPicker.tsx";
import { SetAside } from "../studies/SetAside.tsx";
import { useListings } from "../studies/study-catalogue.ts";
import { WithStudy } from "../studies/WithStudy.tsx";
import { Failure, Loaded } from "../ui/Loading.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Contents } from "./Contents.tsx";
import { Filters } from "./Filters.tsx";
import { type FigureWorker, figureWorkerQuery } from "./figure-worker.ts";
import { Introduction, RatedTextsIntroduction } from "./Introduction.tsx";
import { useNeeds } from "./needs.ts";
import { Progress } from "./Progress.tsx";
import { Sections } from "./Sections.tsx";
import { StudyNotes } from "./StudyNotes.tsx";
import { useChoices } from "./Table2.tsx";
import { useAnswer } from "./use-answer.ts";
import { whenDrawn } from "./when-drawn.ts";

function openNotes(): void {
  for (const details of document.querySelectorAll<HTMLDetailsElement>("article details")) details.open = true;
}

function Page({ study, worker }: { study: Study; worker: UseQueryResult<FigureWorker> }) {
  const [wanted, setWanted] = useState<Need[]>([]);
  const want = useCallback((needs: Need[]) => {
    setWanted((known) => (needs.every((need) => known.includes(need)) ? known : [...known, ...needs]));
  }, []);
  const findStudies = useNeeds(study, wanted);
  const supplies = { worker: worker.data, choices: useChoices(), findStudies, want };
  const { answer, isStale, error } = useAnswer(supplies, {
    key: ["introduction"],
    needs: [],
    ask: (builder, request) => builder.introduce(request),
  });

  const { error: listingError } = useListings();

  const [printing, setPrinting] = useState(false);
  useEffect(() => {
    if (!printing) return;
    return whenDrawn(() => {
      setPrinting(false);
      print();
    });
  }, [printing]);

  useEffect(() => {
    addEventListener("beforeprint", openNotes);
    return () => removeEventListener("beforeprint", openNotes);
  }, []);

  const compares = useView((view) => Boolean(view.compare) && view.compare !== studyName(study));
  const applies = ({ needs }: { needs: Need[] }) =>
    answer?.isAllSupplied ? needs.includes("ratings") : compares || !needs.includes("comparison");
  const sections = (worker.data?.sections ?? [])
    .map((section) => ({
      ...section,
      figures: section.figures.filter(applies),
      ...(answer?.isAllSupplied && { heading: "Ratings", lead: undefined }),
    }))
    .filter(({ figures }) => figures.length > 0);

  const reset = (
    <button
      type="button"
      onClick={() => navigate({ scope: "head", k: undefined, family: "", panel: "", conditions: undefined })}
    >
      Clear the filters
    </button>
  );
  const matchesNothing = answer?.matchesFilters === false && !isStale;
  return (
    <div className="figures">
      <div className="sidebar">
        <Contents sections={sections} />
        <Filters study={study} panels={answer?.panels ?? []}>
          {answer && <ConditionPicker {...answer.conditions} />}
          <button type="button" className="print" disabled={!worker.data} onClick={() => setPrinting(true)}>
            Print
          </button>
        </Filters>
        <Progress />
      </div>
      <article>
        <Failure title="These figures could not be computed" error={error}>
          {reset}
        </Failure>
        <Failure inline title="The study’s rankings are left out." error={!error && findStudies(["rankings"]).error} />
        <SetAside study={study} />
        <Failure inline title="Some studies to compare with could not be listed." error={listingError} />
        {matchesNothing && <Notice title="Nothing in this study matches the link’s filters">{reset}</Notice>}
        {!error && !matchesNothing && (
          <>
            {answer?.isAllSupplied ? <RatedTextsIntroduction /> : <Introduction model={studyTitle(study.manifest)} />}
            <Loaded query={worker} what="the figures">
              {() => (
                <Sections {...{ study, supplies, sections, printing }}>
                  <StudyNotes description={study.manifest.description} summary={answer} isStale={isStale} />
                </Sections>
              )}
            </Loaded>
          </>
        )}
      </article>
    </div>
  );
}

export default function Figures() {
  // The worker starts while the study is still on its way.
  const worker = useQuery(figureWorkerQuery);
  return <WithStudy>{(study) => <Page key={studyName(study)} study={study} worker={worker} />}</WithStudy>;
}
