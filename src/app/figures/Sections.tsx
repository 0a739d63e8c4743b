import { useEffect } from "react";
import type { FigureOutline } from "../../figures/builder.ts";
import type { Section } from "../../figures/figures.ts";
import type { Study } from "../../study/reader.ts";
import { errorMessage } from "../../util/errors.ts";
import { useView } from "../navigation.ts";
import { studyName } from "../queries.ts";
import { Failure, Retry } from "../ui/Loading.tsx";
import { FigureCard } from "./FigureCard.tsx";
import { PromptDrilldown } from "./PromptDrilldown.tsx";
import { RatingsCard } from "./RatingsCard.tsx";
import { Table2 } from "./Table2.tsx";
import { type Supplies, useAnswer } from "./use-answer.ts";
import { useSeen } from "./use-seen.ts";
import { whenDrawn } from "./when-drawn.ts";

interface SlotProps {
  supplies: Supplies;
  figure: FigureOutline;
  /** Whether to load it before the reader comes near. */
  isEager: boolean;
}

/** A figure's place on the page. It holds the figure, or says that it is loading or why it failed. */
function Slot({ supplies, figure: { id, name, needs, half }, isEager }: SlotProps) {
  const [ref, isSeen] = useSeen<HTMLDivElement>();
  const { answer, isStale, error, leftOutError } = useAnswer(supplies, {
    key: [id],
    needs,
    isWanted: isEager || isSeen,
    ask: (builder, request) => builder.build(id, request),
  });

  function draw() {
    if (error) {
      return (
        <p className="failed">
          <b>{name}</b> This cannot be drawn: {errorMessage(error)} <Retry />
        </p>
      );
    }
    // Most studies have no ratings, and must not seem to wait for them.
    if (answer === undefined && needs.includes("ratings")) return null;
    if (answer === undefined) return <p className="pending">{name}. Loading…</p>;
    if (answer === null) return null;
    if (!answer.chart && needs.includes("sweeps"))
      return <p className="lacks">{[answer.title, ...answer.lacks].join(" ")}</p>;
    if (needs.includes("ratings")) return <RatingsCard figure={answer} />;
    if (id !== "table-2") return <FigureCard figure={answer} />;
    return <Table2 figure={answer} />;
  }
  return (
    <div
      ref={ref}
      id={id}
      className={half ? "slot half" : "slot"}
      aria-busy={!error && (isStale || answer === undefined)}
    >
      <Failure inline title="A study is left out." error={leftOutError} />
      {draw()}
    </div>
  );
}

/** The masthead and the filters hide this much of the top of the screen. */
const BARS_PX = 120;

/** A figure that is on screen already stays put. */
function scrollTo(element: Element): void {
  const { top, bottom } = element.getBoundingClientRect();
  if (bottom < BARS_PX || top > innerHeight / 2)
    element.scrollIntoView({ block: useView.getState().mark ? "nearest" : "start" });
}

interface SectionsProps extends Pick<SlotProps, "supplies"> {
  study: Study;
  sections: Section<FigureOutline>[];
  printing: boolean;
}

/** Every figure of the table, under its section's heading. */
export function Sections({ study, supplies, sections, printing }: SectionsProps) {
  const linked = useView((view) => view.figure);
  const compares = useView((view) => Boolean(view.compare) && view.compare !== studyName(study));
  const applies = ({ needs }: FigureOutline) => compares || !needs.includes("comparison");
  const all = sections.flatMap(({ figures }) => figures).filter(applies);
  // A linked figure has its place only once all above it have loaded.
  const linkedIndex = all.findIndex(({ id }) => id === linked);
  useEffect(() => {
    const element = linked && document.getElementById(linked);
    if (element) return whenDrawn(() => scrollTo(element), element);
  }, [linked]);

  return (
    <>
      {sections.map(({ id, heading, lead, figures }) => (
        <section key={id} aria-labelledby={heading && id}>
          {heading && <h2 id={id}>{heading}</h2>}
          {lead && <p>{lead}</p>}
          {figures.filter(applies).map((figure) => (
            <Slot key={figure.id} {...{ supplies, figure }} isEager={printing || all.indexOf(figure) <= linkedIndex} />
          ))}
        </section>
      ))}
      <PromptDrilldown supplies={supplies} needs={all[linkedIndex]?.needs} />
    </>
  );
}
