import "../../charts/drawing.css";
import "./figures.css";
import { useDeferredValue, useMemo, useRef } from "react";
import { plural } from "../../core/format.ts";
import { allPanels } from "../../figures/parts.ts";
import { useRankings } from "../../state/ballots.ts";
import { navigate, useView } from "../../state/navigation.ts";
import { type Loaded, useSummaries } from "../../state/summaries.ts";
import { Analysis } from "../../study/analysis.ts";
import { HEADLINE_FEATURES } from "../../study/paper.ts";
import type { Study } from "../../study/reader.ts";
import { STORED_VARIANTS, type TraceSummary, type Variant, variantName } from "../../study/summary.ts";
import { Notice } from "../shell/Notice.tsx";
import { Retry, WithStudy } from "../shell/WithStudy.tsx";
import { Article } from "./Article.tsx";
import { Behind } from "./Behind.tsx";
import { Filters } from "./Filters.tsx";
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
    (feature !== undefined && !HEADLINE_FEATURES.includes(feature) && !feature.startsWith("control_"));
  const wanted = useMemo((): Variant => ({ scope, k: scope === "head" ? k : undefined }), [scope, k]);
  const main = useSummaries(study, wanted, everything);
  const shown = useRef<{ variant: Variant; summaries: TraceSummary[] }>(undefined);
  if (main.summaries) shown.current = { variant: wanted, summaries: main.summaries };
  const { variant, summaries } = shown.current ?? {};
  const { rankings, error: rankingsError } = useRankings(study, summaries);

  // The checks compare variants, which are fetched only when the reader comes near them.
  const [checksRef, checksSeen] = useSeen<HTMLElement>();
  const later = (other: Variant) =>
    summaries && (checksSeen || figure?.startsWith("check") || mark?.includes("variant")) ? other : undefined;
  const head = useSummaries(study, later(HEAD));
  const full = useSummaries(study, study.lacksTail() ? undefined : later(FULL));
  const cut = useSummaries(study, later(CUT));
  const pending = [head, ...(study.lacksTail() ? [] : [full]), cut].find(
    (loaded) => !loaded.summaries && !loaded.error,
  );

  const analysis = useMemo(() => {
    if (!variant || !summaries || !rankings) return undefined;
    const found = [
      [HEAD, head.summaries],
      [FULL, full.summaries],
      [CUT, cut.summaries],
      [variant, summaries],
    ] as const;
    return new Analysis({
      temperatures: study.manifest.temperatures,
      prompts: study.manifest.prompts.filter((prompt) => !family || prompt.family === family).map(({ id }) => id),
      variant: variantName(variant),
      summaries: new Map(found.flatMap(([other, list]) => (list ? [[variantName(other), list] as const] : []))),
      rankings,
    });
  }, [study, family, variant, summaries, rankings, head.summaries, full.summaries, cut.summaries]);
  const context = useDeferredValue(
    useMemo(
      () =>
        analysis &&
        variant && { analysis, variant, panels: allPanels(analysis).filter((name) => !panel || name === panel) },
      [analysis, variant, panel],
    ),
  );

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
      </Filters>
      {main.error && (
        <Notice title="These figures could not be computed" detail={main.error}>
          <Retry /> {reset}
        </Notice>
      )}
      {rankingsError && (
        <Notice inline title="The study’s rankings are left out." detail={rankingsError}>
          <Retry />
        </Notice>
      )}
      {context && !matches && <Notice title="Nothing in this study matches the link’s filters">{reset}</Notice>}
      {matches && !main.error && (
        <>
          <Article
            study={study}
            context={context}
            stale={!main.summaries}
            checksRef={checksRef}
            checksError={head.error ?? cut.error}
            waiting={pending && <Progress study={study} loaded={pending} />}
          />
          {mark && <Behind study={study} context={context} mark={mark} />}
        </>
      )}
    </div>
  );
}

export function Figures() {
  return <WithStudy>{(study) => <Page study={study} />}</WithStudy>;
}
