import { type ReactNode, type Ref, useMemo } from "react";
import { type Context, rankedPanels } from "../../figures/chart-data.ts";
import { coherentPair } from "../../figures/coherent-pair.ts";
import { figure3, figure4, table1 } from "../../figures/feature-figures.ts";
import { scopeName } from "../../figures/format.ts";
import { commonK, leakSize, retempering } from "../../figures/logit-checks.ts";
import { byPosition } from "../../figures/position-figure.ts";
import { figure1, figure2 } from "../../figures/rank-figures.ts";
import { ceiling, ties } from "../../figures/ranking-checks.ts";
import type { FigureSpec } from "../../figures/spec.ts";
import { studyCaveats } from "../../study/manifest.ts";
import type { Study } from "../../study/reader.ts";
import { modelName } from "../../trace/provenance.ts";
import { plural } from "../../util/format.ts";
import { useView } from "../navigation.ts";
import { studyName } from "../queries.ts";
import { Retry } from "../ui/Loading.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Comparison } from "./Comparison.tsx";
import { FigureCard, ProvenanceContext } from "./FigureCard.tsx";
import { Introduction } from "./Introduction.tsx";
import { PromptDrilldown } from "./PromptDrilldown.tsx";
import { Sweeps } from "./Sweeps.tsx";
import { Table2 } from "./Table2.tsx";
import { useScrollToFigure } from "./use-scroll-to-figure.ts";

interface ArticleProps {
  study: Study;
  context: Context;
  /** Another variant is on its way. */
  stale: boolean;
  checksRef: Ref<HTMLElement>;
  checksError?: string;
  /** Stands in for the checks that need variants which are still loading. */
  waiting: ReactNode;
}

function describeSource({ manifest }: Study, context: Context, family: string): string {
  const { analysis } = context;
  const models = manifest.provenance.map(
    (source) =>
      modelName(source) +
      (source.weights_sha256 ? ` · weights ${source.weights_sha256.slice(0, 12)}` : "") +
      (source.seed === undefined ? "" : ` · seed ${source.seed}`),
  );
  const raters = rankedPanels(context).map((panel) => {
    const ranked = analysis.column({ panel }, 0).length;
    return `panel ${panel} (${analysis.raters(panel).join(", ")}) ranked ${plural(ranked, "prompt")}`;
  });
  return [
    ...[...new Set(models)].slice(0, 3),
    `${plural(analysis.prompts.length, "prompt")}${family && ` of family ${family}`}`,
    ...raters,
  ].join("; ");
}

/** Whether a figure's place on the page depends on the checks that load late. */
export const followsChecks = (figure = "") => /^check|position|pair|cliff|feedback|precision/.test(figure);

function Built({ build, context }: { build: (context: Context) => FigureSpec; context: Context }) {
  return <FigureCard spec={useMemo(() => build(context), [build, context])} />;
}

/** The paper's results section on this study, and then the checks on it. */
export function Article({ study, context, stale, checksRef, checksError, waiting }: ArticleProps) {
  const family = useView((view) => view.family);
  const figure = useView((view) => view.figure);
  const { description } = study.manifest;
  const provenance = useMemo(
    () => ({
      description,
      source: describeSource(study, context, family),
      scope: scopeName(context.analysis.variant),
      caveats: studyCaveats(study.manifest),
    }),
    [study, description, context, family],
  );
  const { source, scope } = provenance;
  const compare = useView((view) => view.compare);
  const own = useMemo(
    () => ({ name: studyName(study), manifest: study.manifest, analysis: context.analysis }),
    [study, context],
  );
  const show = (build: (context: Context) => FigureSpec) => <Built build={build} context={context} />;
  useScrollToFigure(!followsChecks(figure) || !waiting);

  return (
    <ProvenanceContext value={provenance}>
      <article inert={stale}>
        <Introduction context={context} description={description} provenance={`${source}; ${scope}`} />
        {compare && compare !== own.name && <Comparison own={own} other={compare} />}
        {show(table1)}
        {show(figure1)}
        {show(figure2)}
        {show(figure3)}
        <Table2 context={context} />
        {show(figure4)}
        <section ref={checksRef} aria-labelledby="checks">
          <h2 id="checks">Five checks</h2>
          <p>Each asks how far one reading of the results holds, with this study’s numbers.</p>
          {show(ties)}
          {checksError && (
            <Notice inline title="Three checks could not be computed." detail={checksError}>
              <Retry />
            </Notice>
          )}
          {waiting ||
            (!checksError && (
              <>
                {show(leakSize)}
                {show(retempering)}
                {show(commonK)}
              </>
            ))}
          {show(ceiling)}
        </section>
        <h2>By position</h2>
        {show(byPosition)}
        <section aria-labelledby="past">
          <h2 id="past">Past the paper</h2>
          <p>Its open questions: the choice between its two coherent temperatures, a finer grid, and other models.</p>
          {show(coherentPair)}
          {!waiting && <Sweeps own={own} />}
        </section>
      </article>
      <PromptDrilldown studies={[own]} />
    </ProvenanceContext>
  );
}
