// Fetching ahead. Nothing is fetched ahead until the visitor does something, so a glance costs little.
import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { create } from "zustand";
import type { SkippedColumns } from "../../study/decode.ts";
import { namesFile, type PromptEntry } from "../../study/manifest.ts";
import type { Study } from "../../study/reader.ts";
import type { Vocabulary } from "../../trace/text.ts";
import { queryClient, studyKey, tracesQuery, vocabularyQuery } from "../queries.ts";

const useVisitorIsActive = create(() => false);
for (const type of ["pointermove", "pointerdown", "keydown"]) {
  addEventListener(type, () => useVisitorIsActive.setState(true), { once: true });
}

/** Long enough to read the prompt before it. */
const KEPT_MS = 600_000;

/** Fetches the traces of the prompt that is likely to come next. A failure is shown if it does come. */
export function usePrefetchTraces(
  study: Study,
  prompt: PromptEntry | undefined,
  { afterMs = 0, without }: { afterMs?: number; without?: SkippedColumns },
): void {
  const isActive = useVisitorIsActive();
  useEffect(() => {
    if (!prompt || !isActive) return;
    const prefetch = () =>
      queryClient.query({ ...tracesQuery(study, prompt, without), gcTime: KEPT_MS }).catch(() => {});
    const timer = setTimeout(prefetch, afterMs);
    return () => clearTimeout(timer);
  }, [study, prompt, isActive, afterMs, without]);
}

const NO_NAMES: Vocabulary = new Map();

/**
 * The names of a prompt's candidates: its own few, if the study has them apart, and empty meanwhile. With `ahead`, those
 * of the other prompts follow.
 */
export function useVocabulary(study: Study, prompt: PromptEntry, { ahead = true } = {}) {
  const hasOwn = Boolean(study.cached?.[namesFile(prompt)]);
  const own = useQuery({
    queryKey: ["prompt vocabulary", studyKey(study), prompt.id],
    queryFn: async () => (await study.promptVocabulary(prompt)) ?? null,
    enabled: hasOwn,
  }).data;
  const all = useQuery({
    ...vocabularyQuery(study),
    enabled: (useVisitorIsActive() && ahead) || !hasOwn || own === null,
  });
  return { vocabulary: all.data ?? own ?? NO_NAMES, error: all.error };
}
