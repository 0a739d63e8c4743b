import { useEffect, useMemo } from "react";
import { Analysis, type AnalysisInput } from "../study/analysis.ts";
import type { Manifest } from "../study/manifest.ts";

/** Families past this many are analysed only when they are chosen. */
const MOST_PREPARED = 8;
/** Work done ahead starts once the page has settled, and comes in slices too short to be felt. */
const SETTLE_MS = 400;
const SLICE_MS = 8;

/**
 * The analysis of one family of prompts, or of all for "". The other families' correlations, whose bootstraps are most
 * of the work, are computed while the reader reads, so that a filter has only to draw.
 */
export function useAnalysis(manifest: Manifest, input: Omit<AnalysisInput, "prompts"> | undefined, family: string) {
  const analysisOf = useMemo(() => {
    const made = new Map<string, Analysis>();
    return (name: string) => {
      if (input && !made.has(name)) {
        const prompts = manifest.prompts.filter((prompt) => !name || prompt.family === name).map(({ id }) => id);
        made.set(name, new Analysis({ ...input, prompts }));
      }
      return made.get(name);
    };
  }, [manifest, input]);

  useEffect(() => {
    function* correlations() {
      const families = [...new Set(["", ...manifest.prompts.map((prompt) => prompt.family ?? "")])];
      for (const name of families.slice(0, MOST_PREPARED)) {
        const analysis = analysisOf(name);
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
  }, [manifest, analysisOf]);

  return analysisOf(family);
}
