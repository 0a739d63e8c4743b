// Ways to begin: a prepared prompt, a recording of the study, or a run that the browser keeps.
import { useEffect, useState } from "react";
import { openingPrompt, type PromptEntry } from "../../study/manifest.ts";
import type { Study } from "../../study/reader.ts";
import { modelName } from "../../trace/provenance.ts";
import { errorMessage } from "../../util/errors.ts";
import { count } from "../../util/format.ts";
import { pickLanes } from "../explore/recordings.ts";
import { useView } from "../navigation.ts";
import { queryClient, retryQueries, studyName, tracesQuery, useOpenStudy, vocabularyQuery } from "../queries.ts";
import { matchingPrompts } from "../studies/matching-prompts.ts";
import { MOST_TRACES, type Run } from "./state/run.ts";
import type { SavedRun } from "./state/saved-run.ts";
import { live, useLive } from "./use-live.ts";
import { usePlan } from "./use-plan.ts";

const PREPARED_PROMPTS = [
  "List creative uses for a brick.",
  "Describe the last lighthouse on a planet with no sea.",
  "Continue this scene in a vivid, imaginative way: A kettle begins to whistle.",
];
const LISTED = 3;

export interface Offer {
  id: string;
  /** `more` turns the page of its list, and `way` goes on after a fault. */
  kind: "prompt" | "recording" | "run" | "more" | "way";
  label: string;
  saved?: SavedRun;
  take(): void;
}

export interface OfferList {
  title: string;
  about: string;
  offers: Offer[];
  search?: { value: string; placeholder: string; set(value: string): void };
}

async function readRecording(study: Study, prompt: PromptEntry): Promise<Run> {
  const [traces, vocabulary] = await Promise.all([
    queryClient.query(tracesQuery(study, prompt)),
    queryClient.query(vocabularyQuery(study)),
  ]);
  const lanes = pickLanes(traces, MOST_TRACES);
  return { study: studyName(study), prompt, traces: lanes, pickedFrom: traces.length, vocabulary };
}

/** Live offers only the first. A presenter cannot scroll or type, so gets a long list in pages, each with an offer of the next. */
function usePage<T>(items: T[], name: string, presenting: boolean): { page: T[]; more: Offer[]; rewind(): void } {
  const [wanted, setStart] = useState(0);
  const start = wanted < items.length ? wanted : 0;
  const page = items.slice(start, start + (presenting ? LISTED : 1));
  const label = `More ${name} (these are ${start + 1}–${start + page.length} of ${count(items.length)})`;
  const more: Offer = { id: `more ${name}`, kind: "more", label, take: () => setStart(start + LISTED) };
  return { page, more: presenting && items.length > LISTED ? [more] : [], rewind: () => setStart(0) };
}

function listPrompts(draft: string, presenting: boolean): OfferList {
  const prompts = new Set([...(presenting && draft.trim() ? [draft.trim()] : []), ...PREPARED_PROMPTS]);
  return {
    title: "Run a prompt live",
    about:
      "A small model writes at several temperatures at once. It runs in this browser, so your prompt goes nowhere.",
    offers: [...prompts].map((prompt) => ({
      id: `prompt ${prompt}`,
      kind: "prompt",
      label: prompt,
      take() {
        live.configure({ draft: prompt, scoring: false });
        live.generate(presenting ? 1 : undefined);
      },
    })),
  };
}

function useRecordings(draft: string, presenting: boolean): OfferList | undefined {
  const { data: study, error } = useOpenStudy();
  const linked = useView((view) => view.prompt);
  const [search, setSearch] = useState("");
  const prompts = study?.manifest.prompts ?? [];
  const first =
    prompts.find(({ id, text }) => id === linked || text === draft) ?? (study && openingPrompt(study.manifest));
  const matches =
    search || !first ? matchingPrompts(prompts, search, "") : [...new Set([first, ...prompts.slice(1), prompts[0]])];
  const { page, more, rewind } = usePage(matches, "recordings", presenting);
  if (!study && error) {
    const retry: Offer = { id: "retry recordings", kind: "way", label: "Try again", take: retryQueries };
    return { title: "The recordings could not be loaded", about: errorMessage(error), offers: [retry] };
  }
  if (!study || prompts.length === 0) return;

  const offers = page.map(
    (prompt): Offer => ({
      id: `recording ${prompt.id}`,
      kind: "recording",
      label: prompt.text ?? prompt.id,
      async take() {
        if ((await live.openRun(() => readRecording(study, prompt), 1)) && !presenting) live.replay();
      },
    }),
  );
  return {
    title: "Play a recording",
    about: `Token by token, as ${modelName({ model: study.manifest.provenance[0]?.model })} wrote it. This needs no model.`,
    offers: [...offers, ...more],
    search: {
      value: search,
      placeholder: `Search ${count(prompts.length)} recordings`,
      set(value) {
        setSearch(value);
        rewind();
      },
    },
  };
}

function useRuns(presenting: boolean): OfferList | undefined {
  const runs = useLive((state) => state.savedRuns);
  const { page, more } = usePage(runs, "runs", presenting);
  useEffect(() => void live.listRuns(), []);
  if (page.length === 0) return;
  const offers = page.map(
    (saved): Offer => ({
      id: `run ${saved.key}`,
      kind: "run",
      label: saved.prompt.text ?? saved.prompt.id,
      saved,
      take: () => live.openSaved(saved.key, presenting ? 1 : undefined),
    }),
  );
  return {
    title: "Open a run of yours",
    about: "This browser keeps every run. What is already written needs no model.",
    offers: [...offers, ...more],
  };
}

/**
 * For a presenter, whatever is taken waits at its first token. Recordings come first on a phone, where a model is a
 * large download, and on a site that has none.
 */
export function useOffers(draft: string, presenting = false): OfferList[] {
  const { menu, entry } = usePlan();
  const lists = [listPrompts(draft, presenting), useRecordings(draft, presenting)];
  const recordingsFirst =
    matchMedia("(width < 720px), (pointer: coarse) and (height < 560px)").matches || (menu && !entry);
  return [...(recordingsFirst ? lists.reverse() : lists), useRuns(presenting)].filter((list) => list !== undefined);
}
