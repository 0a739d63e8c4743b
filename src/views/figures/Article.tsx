import { type ReactNode, type Ref, useEffect, useMemo } from "react";
import { plural } from "../../core/format.ts";
import { figure3, figure4, table1 } from "../../figures/feature-figures.ts";
import { commonK, leakSize, retempering } from "../../figures/logit-checks.ts";
import { rho } from "../../figures/names.ts";
import { type Context, leftOut, rankedPanels } from "../../figures/parts.ts";
import { byPosition } from "../../figures/position-figure.ts";
import { figure1, figure2 } from "../../figures/rank-figures.ts";
import { ceiling, ties } from "../../figures/ranking-checks.ts";
import type { FigureSpec } from "../../figures/spec.ts";
import { useView } from "../../state/navigation.ts";
import { reported, TOP_FEATURE } from "../../study/paper.ts";
import type { Study } from "../../study/reader.ts";
import type { Variant } from "../../study/summary.ts";
import { modelName } from "../shell/model-name.ts";
import { Notice } from "../shell/Notice.tsx";
import { Retry } from "../shell/WithStudy.tsx";
import { FigureCard, ProvenanceContext } from "./FigureCard.tsx";
import { Table2 } from "./Table2.tsx";

export type PageContext = Context & { variant: Variant };

interface ArticleProps {
  study: Study;
  context: PageContext;
  /** Another variant is on its way. */
  stale: boolean;
  checksRef: Ref<HTMLElement>;
  checksError?: string;
  /** Stands in for the checks that need variants which are still loading. */
  waiting: ReactNode;
}

function provenanceOf({ manifest }: Study, context: PageContext, family: string): string {
  const { analysis, variant } = context;
  const models = manifest.provenance.map(
    (source) =>
      modelName(source) +
      (source.weights_sha256 ? ` · weights ${source.weights_sha256.slice(0, 12)}` : "") +
      (source.seed === undefined ? "" : ` · seed ${source.seed}`),
  );
  const raters = rankedPanels(context).map((panel) => `panel ${panel}: ${analysis.raters(panel).join(", ")}`);
  const scope =
    variant.scope === "full" ? "whole vocabulary" : `head scope${variant.k ? `, cut to K = ${variant.k}` : ""}`;
  return [
    ...[...new Set(models)].slice(0, 3),
    `${plural(analysis.prompts.length, "prompt")}${family && ` of family ${family}`}`,
    scope,
    ...raters,
  ].join("; ");
}

function Built({ build, context }: { build: (context: Context) => FigureSpec; context: Context }) {
  return <FigureCard spec={useMemo(() => build(context), [build, context])} />;
}

/** The paper's results section on this study, and then the checks on it. */
export function Article({ study, context, stale, checksRef, checksError, waiting }: ArticleProps) {
  const family = useView((view) => view.family);
  const figure = useView((view) => view.figure);
  const provenance = useMemo(() => provenanceOf(study, context, family), [study, context, family]);
  const show = (build: (context: Context) => FigureSpec) => <Built build={build} context={context} />;
  const ready = !figure?.match(/^check|position/) || !waiting;
  useEffect(() => {
    // Charts take their height a frame after they are mounted. A figure that is on screen already stays put.
    const frame = requestAnimationFrame(() => {
      const element = figure && ready ? document.getElementById(figure) : undefined;
      const { top = 0, bottom = 0 } = element?.getBoundingClientRect() ?? {};
      if (bottom < 0 || top > innerHeight / 2)
        element?.scrollIntoView({ block: useView.getState().mark ? "nearest" : "start" });
    });
    return () => cancelAnimationFrame(frame);
  }, [figure, ready]);

  const { analysis } = context;
  const [theirs] = reported.table2;
  const ours = rankedPanels(context).flatMap((panel) => {
    const found = analysis.correlation({ value: TOP_FEATURE }, { panel }).rho;
    return found === null ? [] : [`${rho(found)} against panel ${panel}`];
  });

  return (
    <ProvenanceContext value={provenance}>
      <article inert={stale}>
        <header>
          <h1>The paper’s results, on this study</h1>
          <p>
            <a href="https://arxiv.org/abs/2606.01451" rel="noreferrer">
              “{reported.citation.title}”
            </a>{" "}
            reports that one number from a trace’s logits, {TOP_FEATURE}, predicts its creativity rank at{" "}
            <i className="reported">
              ρ = {rho(theirs.llm)} against LLM judges and {rho(theirs.human)} against people
            </i>
            .
            {ours.length > 0 && (
              <>
                {" "}
                Here it reaches <b>ρ = {ours.join(" and ")}</b>.
              </>
            )}
          </p>
          <p>
            The authors add that this comes from telling T = 1.5 from the rest, that no per-token feature of theirs
            tells 0.3 from 0.8, and that they studied one model, within its top K logits, in a single pass (sections 5.5
            and 7).
          </p>
          <aside>
            <p>
              <b>This study.</b> {study.manifest.description} <span className="source">{provenance}.</span>
            </p>
            {leftOut(analysis).map((note) => (
              <p key={note}>{note}</p>
            ))}
            <p>
              <i className="reported">◇ Diamonds and italics</i> are as reported by the paper, for Llama-3.1-8B-Instruct
              in the head scope. All else is computed here. Intervals are 95% bootstraps over prompts. Choose any mark
              to see the prompts behind it.
            </p>
          </aside>
        </header>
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
            <Notice inline title="Two checks could not be computed." detail={checksError}>
              <Retry />
            </Notice>
          )}
          {waiting || (!checksError && show(leakSize))}
          {show(retempering)}
          {!waiting && !checksError && show(commonK)}
          {show(ceiling)}
        </section>
        <h2>By position</h2>
        {show(byPosition)}
      </article>
    </ProvenanceContext>
  );
}
