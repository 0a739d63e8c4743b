import { useDeferredValue, useMemo } from "react";
import type { NamedStudy } from "../../figures/multi-study.ts";
import { precision } from "../../figures/precision.ts";
import { cliff, feedback } from "../../figures/sweep.ts";
import { isSweep } from "../../study/listing.ts";
import { useView } from "../navigation.ts";
import { useListings } from "../studies/study-catalogue.ts";
import { Failure } from "../ui/Loading.tsx";
import { Notice } from "../ui/Notice.tsx";
import { FigureCard } from "./FigureCard.tsx";
import { useOtherStudies } from "./other-studies.ts";
import { PromptDrilldown } from "./PromptDrilldown.tsx";
import { useScrollToFigure } from "./use-scroll-to-figure.ts";

/** As many as there are colours. */
const MOST_SWEEPS = 5;

/** The figures of every study on offer that has many temperatures. */
export function Sweeps({ own }: { own: NamedStudy }) {
  const family = useDeferredValue(useView((view) => view.family));
  const { listings, isPending, error } = useListings();
  const offered = listings.filter(isSweep);
  const others = offered.filter(({ name }) => name !== own.name).slice(0, MOST_SWEEPS - 1);
  const names = offered.filter((listing) => listing.name === own.name || others.includes(listing));
  const loaded = useOtherStudies(
    names.map(({ name }) => name),
    { scope: "full" },
    family,
    true,
  );
  const specs = useMemo(() => {
    if (isPending || !loaded) return undefined;
    const measured = loaded.studies.some(({ name }) => name === own.name) ? loaded.studies : [own, ...loaded.studies];
    return [cliff(loaded.studies), feedback(loaded.studies), precision(measured)];
  }, [isPending, loaded, own]);
  useScrollToFigure(specs !== undefined, specs);
  if (error) return <Failure inline title="The sweeps could not be listed." error={error} />;
  if (!specs || !loaded) return <output className="working">Loading the sweeps…</output>;
  return (
    <>
      {loaded.errors.map((error) => (
        <Notice key={error} inline title="A study is left out." detail={error} />
      ))}
      {specs.map((spec) =>
        spec.chart ? (
          <FigureCard key={spec.id} spec={spec} />
        ) : (
          <p key={spec.id} id={spec.id} className="lacks">
            {spec.title} {spec.lacks?.join(" ")}
          </p>
        ),
      )}
      <PromptDrilldown studies={loaded.studies} figures={specs} />
    </>
  );
}
