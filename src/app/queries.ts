// The one way that the page loads data. A query names what it loads, and TanStack Query caches it, shares it between
// views, and drops what arrives too late. `ui/Loading.tsx` shows a query that is on its way or has failed.
import { notifyManager, QueryClient, queryOptions, replaceEqualDeep, useQuery } from "@tanstack/react-query";
import type { SkippedColumns } from "../study/decode.ts";
import { isImported } from "../study/listing.ts";
import { MANIFEST_FILE, type PromptEntry } from "../study/manifest.ts";
import { Study } from "../study/reader.ts";
import { namedStudySource } from "../study/stores/browser.ts";
import { useView } from "./navigation.ts";

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The service worker and IndexedDB answer with no network, where the default would wait for one.
      networkMode: "always",
      // A study's files are named after their contents, so nothing goes stale by itself.
      staleTime: Number.POSITIVE_INFINITY,
      refetchOnWindowFocus: false,
      // The default walks every result in search of equal parts, which suits only small JSON.
      structuralSharing: false,
      retry: 1,
      retryDelay: 300,
    },
  },
});
// The default is a timer, which can cost a frame.
notifyManager.setScheduler(queueMicrotask);

/** Starts again whatever has failed or is still on its way, and reads the manifests anew, since they may have changed. */
export function retryQueries(): void {
  queryClient.resetQueries({ predicate: ({ state }) => state.data === undefined });
  queryClient.invalidateQueries({ queryKey: ["study"] }, { cancelRefetch: false });
}

const keys = new WeakMap<Study, [name: string, opening: number]>();
let openings = 0;

/** Belongs in the key of all that is read from a study. It changes when the study's manifest does. */
export const studyKey = (study: Study) => keys.get(study) ?? [];
export const studyName = (study: Study) => studyKey(study)[0] ?? "";

export const studyQuery = (name: string) =>
  queryOptions({
    queryKey: ["study", name],
    async queryFn({ client, queryKey }): Promise<Study> {
      const source = namedStudySource(name);
      if (isImported(name) && !(await source.read(MANIFEST_FILE))) {
        throw new Error(
          "It was imported into another browser, or has been deleted. Imported studies are never uploaded.",
        );
      }
      const study = await Study.open(source);
      const known = client.getQueryData<Study>(queryKey);
      if (known && replaceEqualDeep(known.manifest, study.manifest) === known.manifest) return known;
      keys.set(study, [name, ++openings]);
      return study;
    },
  });

/** The study that the URL names. */
export const useOpenStudy = (enabled = true) => useQuery({ ...studyQuery(useView((view) => view.study)), enabled });
export const fetchOpenStudy = () => queryClient.query(studyQuery(useView.getState().study));

/** The download stops when the last view that waits for it leaves. */
export const tracesQuery = (study: Study, prompt: PromptEntry, without?: SkippedColumns) =>
  queryOptions({
    queryKey: ["traces", studyKey(study), prompt.id, without],
    queryFn: ({ signal }) =>
      new Study(namedStudySource(studyName(study), "", signal), study.manifest).traces(prompt, without),
    // Decoded traces are large, and a reader can step through hundreds in the default five minutes.
    gcTime: 30_000,
  });

/** The names of all the candidates in a study. */
export const vocabularyQuery = (study: Study) =>
  queryOptions({ queryKey: ["vocabulary", studyKey(study)], queryFn: () => study.vocabulary() });
