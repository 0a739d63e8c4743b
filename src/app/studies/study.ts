import { create } from "zustand";
import { isImported } from "../../study/listing.ts";
import { MANIFEST_FILE, type PromptEntry } from "../../study/manifest.ts";
import { Study } from "../../study/reader.ts";
import { namedStudySource } from "../../study/stores/browser.ts";
import type { Vocabulary } from "../../trace/text.ts";
import type { Trace } from "../../trace/trace.ts";
import { errorMessage } from "../../util/errors.ts";
import { holdsWords } from "../../util/strings.ts";
import { useView } from "../navigation.ts";
import { visitorIsActive } from "./activity.ts";

/** Prompts kept decoded, so that stepping back and forth fetches nothing. */
const KEPT_PROMPTS = 12;

interface StudyState {
  study?: Study;
  studyError?: string;
  /** Empty until it arrives; candidates go by their ids meanwhile. */
  vocabulary: Vocabulary;
  vocabularyError?: string;
  /** The prompt that loaded last. It stays on screen while the next one loads. */
  shown?: { prompt: PromptEntry; traces?: Trace[]; error?: string };
}

export const useStudy = create<StudyState>(() => ({ vocabulary: new Map() }));

const cache = new Map<PromptEntry, Promise<Trace[]>>();
let wanted: PromptEntry | undefined;
let opening: Promise<void> | undefined;

const names = new WeakMap<Study, string>();
export const studyName = (study: Study) => names.get(study) ?? "";

export async function studyNamed(name: string): Promise<Study> {
  const source = namedStudySource(name);
  if (isImported(name) && !(await source.read(MANIFEST_FILE))) {
    throw new Error("It was imported into another browser, or has been deleted. Imported studies are never uploaded.");
  }
  const study = await Study.open(source);
  names.set(study, name);
  return study;
}

/** What arrives for a study that has been left is dropped. */
function setFor(study: Study, change: Partial<StudyState>): void {
  if (useStudy.getState().study === study) useStudy.setState(change);
}

/** Opens the study that the URL names, or opens it again after a fault: its manifest may have changed. */
export function openChosenStudy(): Promise<void> {
  if (opening) return opening;
  cache.clear();
  useStudy.setState({ studyError: undefined, vocabularyError: undefined });
  const own: Promise<void> = studyNamed(useView.getState().study)
    .then(
      (study) => ({ study }),
      (error) => ({ studyError: errorMessage(error) }),
    )
    .then((result) => {
      if (opening !== own) return opening;
      opening = undefined;
      useStudy.setState(result);
    });
  opening = own;
  return own;
}

useView.subscribe((view, before) => {
  if (view.study === before.study) return;
  opening = undefined;
  useStudy.setState({ vocabulary: new Map() }, true);
  openChosenStudy();
});

/** The study on screen, opened now if need be. */
export async function currentStudy(): Promise<Study> {
  if (!useStudy.getState().study) await openChosenStudy();
  const { study, studyError } = useStudy.getState();
  if (!study) throw new Error(studyError);
  return study;
}

const vocabularies = new WeakMap<Study, Promise<Vocabulary>>();

export function fetchVocabulary(study: Study): Promise<Vocabulary> {
  const vocabulary = vocabularies.get(study) ?? study.vocabulary();
  vocabularies.set(study, vocabulary);
  vocabulary.catch(() => vocabularies.delete(study));
  return vocabulary;
}

/** Fetches the names of a prompt's candidates, which Figures and Rate do without. */
export async function loadVocabulary(study: Study, prompt: PromptEntry): Promise<void> {
  const own = vocabularies.has(study) ? undefined : await study.promptVocabulary(prompt);
  if (own && !vocabularies.has(study)) {
    setFor(study, { vocabulary: own });
    await visitorIsActive;
  }
  fetchVocabulary(study).then(
    (vocabulary) => setFor(study, { vocabulary }),
    (error) => setFor(study, { vocabularyError: errorMessage(error) }),
  );
}

export function fetchTraces(study: Study, prompt: PromptEntry): Promise<Trace[]> {
  const traces = cache.get(prompt) ?? study.traces(prompt);
  cache.delete(prompt);
  cache.set(prompt, traces);
  if (cache.size > KEPT_PROMPTS) cache.delete([...cache.keys()][0]);
  traces.catch(() => cache.delete(prompt));
  return traces;
}

export async function showPrompt(study: Study, prompt: PromptEntry): Promise<void> {
  wanted = prompt;
  const result = await fetchTraces(study, prompt).then(
    (traces) => ({ traces }),
    (error) => ({ error: errorMessage(error) }),
  );
  if (wanted === prompt) setFor(study, { shown: { prompt, ...result } });
}

export function prefetchPrompt(study: Study, prompt: PromptEntry): void {
  visitorIsActive.then(() => fetchTraces(study, prompt)).catch(() => {});
}

/** The prompts of a family (or of all, for "") that hold every word of `search`. */
export function matchingPrompts(prompts: PromptEntry[], search: string, family: string): PromptEntry[] {
  const matches = holdsWords(search);
  return prompts.filter(
    (prompt) => (!family || prompt.family === family) && matches(`${prompt.id} ${prompt.text ?? ""}`),
  );
}
