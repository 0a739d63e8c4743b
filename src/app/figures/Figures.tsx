import "../../charts/drawing.css";
import "./figures.css";
import { useDeferredValue, useEffect, useMemo, useRef, useState } from "react";
import { allPanels } from "../../figures/chart-data.ts";
import {
  OVERVIEW_FEATURES,
  STORED_VARIANTS,
  type TraceSummary,
  type Variant,
  variantHeadSize,
  variantName,
} from "../../metrics/summary.ts";
import type { Study } from "../../study/reader.ts";
import { plural } from "../../util/format.ts";
import { navigate, useView } from "../navigation.ts";
import { useRankings } from "../studies/rankings.ts";
import { WithStudy } from "../studies/WithStudy.tsx";
import { Retry } from "../ui/Loading.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Article, followsChecks } from "./Article.tsx";
import { useAnalysis } from "./analyses.ts";
import { Filters } from "./Filters.tsx";
import { type Loaded, useSummaries } from "./summaries.ts";
import { useSeen } from "./use-seen.ts";

const [HEAD, FULL, CUT] = STORED_VARIANTS;

function Progress({ study, loaded }: { study: Study; loaded: Loaded }) {
  const total = study.manifest.prompts.length;
  return (
    <output className="working">
      <progress aria-label="Progress" value={loaded.done} max={total} />
      {loaded.done === undefined
        ? "Loading…"
        : `Computing from the logits: ${loaded.done} of ${plural(total, "prompt")}`}
    </output>
  );
}

/** Loads what the chosen scope and filters need. The last whole result stays on screen until the next is ready. */
function Page({ study }: { study: Study }) {
  const { scope, k, family, panel, rows, feature, figure, mark } = useView();
  const everything =
    rows === "all" ||
    (feature !== undefined && !OVERVIEW_FEATURES.includes(feature) && !feature.startsWith("control_"));
  const wanted = useMemo((): Variant => ({ scope, k: variantHeadSize({ scope, k }) }), [scope, k]);
  const main = useSummaries(study, wanted, everything);
  const shown = useRef<{ variant: Variant; summaries: TraceSummary[] }>(undefined);
  if (main.summaries) shown.current = { variant: wanted, summaries: main.summaries };
  const { variant, summaries } = shown.current ?? {};
  const { rankings, error: rankingsError } = useRankings(study, summaries);

  // The checks compare variants, which are fetched only when the reader comes near them.
  const [checksRef, checksSeen] = useSeen<HTMLElement>();
  const [printing, setPrinting] = useState(false);
  const needed = useRef(false);
  needed.current ||= checksSeen || printing || followsChecks(figure) || Boolean(mark?.includes("variant"));
  const later = (other: Variant) => (summaries && needed.current ? other : undefined);
  const head = useSummaries(study, later(HEAD));
  const full = useSummaries(study, study.lacksTail() ? undefined : later(FULL));
  const cut = useSummaries(study, later(CUT));
  const pending = [head, ...(study.lacksTail() ? [] : [full]), cut].find(
    (loaded) => !loaded.summaries && !loaded.error,
  );

  // Each new input has every statistic computed again, so the three come in together.
  const [heads, fulls, cuts] = [head, full, cut].map((loaded) => (pending ? undefined : loaded.summaries));
  const input = useMemo(() => {
    if (!variant || !summaries || !rankings) return undefined;
    const found = [
      [HEAD, heads],
      [FULL, fulls],
      [CUT, cuts],
      [variant, summaries],
    ] as const;
    return {
      temperatures: study.manifest.temperatures,
      variant: variantName(variant),
      summaries: new Map(found.flatMap(([other, list]) => (list ? [[variantName(other), list] as const] : []))),
      rankings,
    };
  }, [study, variant, summaries, rankings, heads, fulls, cuts]);
  const analysis = useAnalysis(study.manifest, input, family);
  const context = useDeferredValue(
    useMemo(
      () => analysis && { analysis, panels: allPanels(analysis).filter((name) => !panel || name === panel) },
      [analysis, panel],
    ),
  );

  // Printing waits until the checks and the sweeps have loaded and been drawn.
  const printable = printing && !pending && context?.analysis === analysis;
  useEffect(() => {
    if (!printable) return;
    let frame = requestAnimationFrame(function whenDrawn() {
      if (document.querySelector("article .working, article [data-undrawn]")) frame = requestAnimationFrame(whenDrawn);
      else {
        setPrinting(false);
        print();
      }
    });
    return () => cancelAnimationFrame(frame);
  }, [printable]);

  const reset = (
    <button type="button" onClick={() => navigate({ scope: "head", k: undefined, family: "", panel: "" })}>
      Clear the filters
    </button>
  );
  const matches = context && context.analysis.prompts.length > 0 && context.panels.length > 0;
  return (
    <div className="figures">
      <Filters study={study} panels={analysis ? allPanels(analysis) : []}>
        {!main.summaries && !main.error && <Progress study={study} loaded={main} />}
        <button type="button" className="quiet print" onClick={() => setPrinting(true)}>
          Print
        </button>
      </Filters>
      {main.error && (
        <Notice title="These figures could not be computed" detail={main.error}>
          <Retry /> {reset}
        </Notice>
      )}
      {rankingsError && (
        <Notice inline title="The study’s rankings are left out." detail={rankingsError.message}>
          <Retry />
        </Notice>
      )}
      {context && !matches && <Notice title="Nothing in this study matches the link’s filters">{reset}</Notice>}
      {matches && !main.error && (
        <Article
          study={study}
          context={context}
          stale={context.analysis.variant !== variantName(wanted)}
          checksRef={checksRef}
          checksError={head.error ?? full.error ?? cut.error}
          waiting={
            pending && (
              <>
                <Progress study={study} loaded={pending} />
                <p className="print-only">Checks 2 to 4 had not loaded. The page’s own Print button includes them.</p>
              </>
            )
          }
        />
      )}
    </div>
  );
}

export default function Figures() {
  return <WithStudy>{(study) => <Page study={study} />}</WithStudy>;
}
