import { useEffect, useMemo } from "react";
import { Analysis, type AnalysisInput } from "../../analysis/analysis.ts";
import { type Manifest, promptIds } from "../../study/manifest.ts";

/** Families past this many are analysed only when they are chosen. */
const MOST_PREPARED = 8;
/** Work done ahead starts once the page has settled, and comes in slices too short to be felt. */
const SETTLE_MS = 400;
const SLICE_MS = 8;

/** Gives the analysis of a family of prompts, or of all for "", and keeps each. */
export function byFamily(manifest: Manifest, input: Omit<AnalysisInput, "prompts">): (family: string) => Analysis {
  const made = new Map<string, Analysis>();
  return (family) => {
    const analysis = made.get(family) ?? new Analysis({ ...input, prompts: promptIds(manifest, family) });
    made.set(family, analysis);
    return analysis;
  };
}

/**
 * The chosen family's analysis. The other families' correlations, whose bootstraps are most
 * of the work, are computed while the reader reads, so that a filter has only to draw.
 */
export function useAnalysis(manifest: Manifest, input: Omit<AnalysisInput, "prompts"> | undefined, family: string) {
  const analyzeFamily = useMemo(() => input && byFamily(manifest, input), [manifest, input]);

  useEffect(() => {
    function* correlations() {
      const families = [...new Set(["", ...manifest.prompts.map((prompt) => prompt.family ?? "")])];
      for (const name of families.slice(0, MOST_PREPARED)) {
        const analysis = analyzeFamily?.(name);
        if (!analysis) return;
        for (const panel of analysis.panels.keys()) {
          for (const value of analysis.featureIds()) yield analysis.correlation({ value }, { panel });
        }
      }
    }
    const work = correlations();
    let timer = setTimeout(function slice() {
      const end = performance.now() + SLICE_MS;
      while (performance.now() < end) if (work.next().done) return;
      timer = setTimeout(slice);
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [manifest, analyzeFamily]);

  return analyzeFamily?.(family);
}
