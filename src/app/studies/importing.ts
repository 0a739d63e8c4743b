import { proxy } from "comlink";
import { sum } from "d3-array";
import { create } from "zustand";
import type { Imported, ImportRequest, importInBrowser, Picked } from "../../importers/browser-import.ts";
import { buildListing, newImportedName, studyTitle } from "../../study/listing.ts";
import { studyCaveats } from "../../study/manifest.ts";
import { errorMessage } from "../../util/errors.ts";
import { plural } from "../../util/format.ts";
import type { ImportProgress } from "../../util/progress.ts";
import { chooseStudy, useView } from "../navigation.ts";
import { fetchOpenStudy, queryClient } from "../queries.ts";
import { runInWorker, SITE } from "../run-in-worker.ts";
import { keepRows, useBallots, useStorageFault } from "./browser-ballots.ts";
import { keepImported } from "./study-catalogue.ts";

export type Answers = Pick<ImportRequest, "temperature" | "temperatures" | "prompt" | "values" | "replace">;

interface Importing {
  picked?: Picked[];
  answers?: Answers;
  working?: boolean;
  progress?: ImportProgress;
  /** The file whose temperature is asked for. */
  asks?: string;
  error?: string;
  /** Whether the error is a changed rank or score, which may be taken as a correction. */
  canReplace?: boolean;
  /**
   * `study` is set where one was made, and `tempered` where it came from replies, whose values can be read the other way.
   * `unpaired` says that several of those state no prompt.
   */
  done?: { title: string; notes: string[]; study?: string; tempered?: boolean; unpaired?: boolean };
}

export const useImporting = create<Importing>(() => ({}));

let current = new AbortController();

export function closeImport(): void {
  current.abort();
  useImporting.setState({}, true);
}

/** Imports in a worker, into this browser's storage. Nothing leaves the machine. */
export async function importPicked(files: Picked[] | Promise<Picked[]>, answers: Answers = {}): Promise<void> {
  current.abort();
  current = new AbortController();
  const { signal } = current;
  const show = (state: Importing) => signal.aborted || useImporting.setState(state);
  useImporting.setState({ working: true, answers }, true);
  const name = newImportedName();
  const { rows: rankings, ratings } = useBallots.getState();
  const open = { name: useView.getState().study, base: SITE, own: { rankings, ratings } };
  try {
    const picked = await files;
    show({ picked });
    let result = undefined as Imported | undefined;
    await keepImported(name, async () => {
      const worker = new Worker(new URL("../../../workers/import.worker.ts", import.meta.url), { type: "module" });
      const report = proxy((progress: ImportProgress) => void show({ progress }));
      result = await runInWorker<typeof importInBrowser, Imported>(worker, signal, (run) =>
        run({ ...answers, picked, name, open }, report),
      );
      if (!("manifest" in result)) return undefined;
      const listing = buildListing(name, result.manifest);
      return { ...listing, title: `${picked[0].path.split("/")[0]}: ${listing.title}` };
    });
    if (result) show({ working: false, ...(await finishImport(result, name)) });
  } catch (error) {
    show({ working: false, error: errorMessage(error) });
  }
}

/** Keeps the rows for a site's study in this browser, and says what became of them. */
function keepInBrowser(added: ImportRequest["open"]["own"]): string {
  keepRows(added);
  const { fault } = useStorageFault.getState();
  return fault
    ? `They count in Figures only until this page is closed, since they could not be stored: ${fault}.`
    : "They count in Figures, in this browser only. Raters, in Rate, removes them.";
}

async function finishImport(result: Imported, name: string): Promise<Importing> {
  if ("lacksTemperature" in result) return { asks: result.lacksTemperature };
  if ("changes" in result) return { error: result.changes, canReplace: true };
  if ("added" in result) {
    const { added, keep } = result;
    const notes = [...result.notes, ...(keep ? [keepInBrowser(keep)] : [])];
    for (const { kind, corrected } of added)
      if (corrected) notes.unshift(`Corrected ${plural(corrected, "row")} of ${kind}.`);
    if (!keep) await queryClient.invalidateQueries({ queryKey: ["rater file"] });
    const open = studyTitle((await fetchOpenStudy()).manifest);
    const counts = added.map(({ kind, rows }) => `${plural(rows, "row")} of ${kind}`);
    return { done: { title: `Added ${counts.join(" and ")} to the open study, ${open}`, notes } };
  }
  const { manifest, notes, hasReplies } = result;
  chooseStudy(name);
  const traces = sum(manifest.prompts, (prompt) => prompt.traces);
  const title = `Opened ${plural(traces, "trace")} of ${plural(manifest.prompts.length, "prompt")}`;
  const tempered = hasReplies
    ? manifest.provenance.some(({ doubts }) => `${doubts}`.includes("untempered"))
    : undefined;
  const unpaired = hasReplies && manifest.prompts.filter(({ id }) => id.startsWith("reply-")).length > 1;
  return { done: { title, notes: [...notes, ...studyCaveats(manifest)], study: name, tempered, unpaired } };
}
