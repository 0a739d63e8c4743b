import { useDeferredValue, useMemo } from "react";
import { comparison } from "../../figures/comparison.ts";
import type { NamedStudy } from "../../figures/multi-study.ts";
import { parseVariant } from "../../metrics/summary.ts";
import { useView } from "../navigation.ts";
import { Notice } from "../ui/Notice.tsx";
import { FigureCard } from "./FigureCard.tsx";
import { useOtherStudies } from "./other-studies.ts";
import { PromptDrilldown } from "./PromptDrilldown.tsx";
import { useScrollToFigure } from "./use-scroll-to-figure.ts";

/** The open study beside another, under the same filters. */
export function Comparison({ own, other }: { own: NamedStudy; other: string }) {
  const family = useDeferredValue(useView((view) => view.family));
  const panel = useView((view) => view.panel);
  const loaded = useOtherStudies([other], parseVariant(own.analysis.variant), family);
  const specs = useMemo(() => loaded?.studies[0] && comparison([own, loaded.studies[0]], panel), [own, loaded, panel]);
  useScrollToFigure(specs !== undefined, specs);
  if (!loaded) return <output className="working">Loading the other study…</output>;
  if (!specs) return <Notice inline title="The other study cannot be compared here." detail={loaded.errors[0]} />;
  return (
    <>
      {specs.map((spec) => (
        <FigureCard key={spec.id} spec={spec} />
      ))}
      <PromptDrilldown studies={[own, ...loaded.studies]} figures={specs} />
    </>
  );
}
