import { Fragment, type ReactNode, useEffect } from "react";
import type { FigureOutline } from "../../figures/builder.ts";
import type { Section } from "../../figures/figures.ts";
import type { Study } from "../../study/reader.ts";
import { errorMessage } from "../../util/errors.ts";
import { useView } from "../navigation.ts";
import { Failure, Retry } from "../ui/Loading.tsx";
import { FigureCard } from "./FigureCard.tsx";
import { PromptDrilldown } from "./PromptDrilldown.tsx";
import { goTo, measureDistance, readPlace, unfold, useAbsent, useDestination, useKeptPlace } from "./place.ts";
import { RatingsCard } from "./RatingsCard.tsx";
import { ScorecardCard } from "./ScorecardCard.tsx";
import { Table2 } from "./Table2.tsx";
import { type Supplies, useAnswer } from "./use-answer.ts";
import { useNear } from "./use-seen.ts";
import { WholeStudy } from "./WholeStudy.tsx";
import { whenDrawn } from "./when-drawn.ts";

interface SlotProps {
  study: Study;
  supplies: Supplies;
  figure: FigureOutline;
  /** Whether to load it before the reader comes near. */
  isEager: boolean;
}

/** A figure's place on the page. It holds the figure, or says that it is loading or why it failed. */
function Slot({ study, supplies, figure: { id, name, needs, half, folded }, isEager }: SlotProps) {
  const [ref, isNear] = useNear<HTMLDivElement>();
  const { answer, isStale, error, leftOutError } = useAnswer(supplies, {
    key: [id],
    needs,
    isWanted: isEager || isNear,
    measureDistance: () => measureDistance(id),
    ask: (builder, request) => builder.build(id, request),
  });
  // Most studies have no ratings, and must not seem to wait for them.
  const isAbsent = !error && (answer === null || (answer === undefined && needs.includes("ratings")));
  useEffect(() => useAbsent.setState({ [id]: isAbsent }), [id, isAbsent]);

  function draw() {
    if (error) {
      return (
        <p className="failed">
          <b>{name}</b> This cannot be drawn: {errorMessage(error)} <Retry />
        </p>
      );
    }
    if (!answer) return <p className="pending">{name}. Loading…</p>;
    if (answer.scorecard) return <ScorecardCard scorecard={answer.scorecard} lacks={answer.lacks} />;
    if (answer.texts) return <WholeStudy study={study} figure={answer} />;
    if (!answer.chart && (needs.includes("sweeps") || needs.includes("samplers")))
      return <p className="lacks computed">{[`${name}.`, ...answer.lacks].join(" ")}</p>;
    if (needs.includes("ratings")) return <RatingsCard figure={answer} />;
    if (id === "table-2") return <Table2 figure={answer} />;
    return <FigureCard figure={answer} isFoldable={folded} />;
  }
  return (
    <div
      ref={ref}
      id={id}
      className={["slot", half && "half", folded && "foldable", !isNear && "far"].filter(Boolean).join(" ")}
      aria-busy={!error && (isStale || answer === undefined)}
    >
      <Failure inline title="A study is left out." error={leftOutError} />
      {!isAbsent && draw()}
    </div>
  );
}

/** The masthead and the bar of contents hide this much of the top of the screen. */
const BARS_PX = 120;

/** Scrolls to where the address or the history leads, and gives that figure's id. */
function useArrival(linked: string | undefined): string | undefined {
  useKeptPlace();
  useEffect(() => {
    const { to } = useDestination.getState();
    const place = readPlace();
    if (linked) unfold(linked);
    if (place || !to?.forced || to.id !== linked) goTo(place ?? (linked ? { id: linked } : undefined));
  }, [linked]);
  const { to } = useDestination();
  useEffect(() => {
    const element = to && document.getElementById(to.id);
    if (!element) return;
    return whenDrawn(() => {
      const { top, bottom } = element.getBoundingClientRect();
      if (to.offset !== undefined) element.closest(".figures")?.scrollBy(0, top - to.offset);
      else if (to.forced || bottom < BARS_PX || top > innerHeight / 2)
        element.scrollIntoView({ block: useView.getState().mark ? "nearest" : "start" });
      goTo(undefined);
    }, element);
  }, [to]);
  return to?.id;
}

interface SectionsProps extends Pick<SlotProps, "study" | "supplies"> {
  sections: Section<FigureOutline>[];
  printing: boolean;
  /** What follows the first section. */
  children: ReactNode;
}

/** Every figure of the table, under its section's heading. */
export function Sections({ study, supplies, sections, printing, children }: SectionsProps) {
  const linked = useView((view) => view.figure);
  const absent = useAbsent();
  const all = sections.flatMap(({ figures }) => figures);
  // A figure has its place only once all above it have loaded.
  const destination = useArrival(linked);
  const lastEager = printing ? all.length : all.findIndex(({ id }) => id === destination);

  return (
    <>
      {sections.map(({ id, heading, lead, figures }, i) => (
        <Fragment key={id}>
          <section aria-label={heading}>
            {lead && figures.some(({ id }) => !absent[id]) && (
              <header className="section-heading">
                <h2 id={id}>{heading}</h2>
                <p>{lead}</p>
              </header>
            )}
            {figures.map((figure) => (
              <Slot key={figure.id} {...{ study, supplies, figure }} isEager={all.indexOf(figure) <= lastEager} />
            ))}
          </section>
          {i === 0 && children}
        </Fragment>
      ))}
      <PromptDrilldown supplies={supplies} needs={all.find(({ id }) => id === linked)?.needs} />
    </>
  );
}
