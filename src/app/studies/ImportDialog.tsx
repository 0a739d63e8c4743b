import { useEffect, useState } from "react";
import type { Picked } from "../../importers/browser-import.ts";
import { describeImport } from "../../util/progress.ts";
import { Modal } from "../ui/Modal.tsx";
import { type Answers, closeImport, importPicked, useImporting } from "./importing.ts";
import { removeImported } from "./study-catalogue.ts";

/** Imports the same files again, with more said about them. */
function again(more: Answers): void {
  const { picked = [], answers } = useImporting.getState();
  importPicked(picked, { ...answers, ...more });
}

/** The same, in the place of the study that they have made. */
function redo(more: Answers): void {
  const study = useImporting.getState().done?.study;
  if (study) removeImported(study).then(() => again(more));
}

function Question({ file }: { file: string }) {
  const several = useImporting(({ picked = [] }) => picked.length > 1 || picked[0]?.path !== file);
  const [forAll, setForAll] = useState(false);
  function answer(form: FormData): void {
    const temperature = Number(form.get("temperature"));
    const before = useImporting.getState().answers?.temperatures ?? [];
    again(forAll ? { temperature } : { temperatures: new Map([...before, [file, temperature]]) });
  }
  return (
    <form action={answer}>
      <p>
        <b dir="auto">{file}</b> does not say, and q cannot be worked out without it.
      </p>
      <p className="fields">
        <label htmlFor="import-temperature">Sampled at T =</label>
        {/* biome-ignore lint/a11y/noAutofocus: it is the dialog's one question */}
        <input id="import-temperature" name="temperature" type="number" min={0} step="any" required autoFocus />
        <button type="submit" className="primary">
          Import
        </button>
      </p>
      {several && (
        <label className="fields">
          <input type="checkbox" checked={forAll} onChange={({ target }) => setForAll(target.checked)} /> So was every
          other file that does not say
        </label>
      )}
    </form>
  );
}

function OnePrompt() {
  return (
    <form action={(form) => redo({ prompt: `${form.get("prompt")}`.trim() })}>
      <label htmlFor="import-prompt">
        These replies state no prompt. If they all answer the same one, type it to see them side by side.
      </label>
      <p className="fields">
        <input id="import-prompt" name="prompt" type="text" dir="auto" pattern=".*\S.*" required />
        <button type="submit">Use this prompt</button>
      </p>
    </form>
  );
}

function Progress() {
  const progress = useImporting((state) => state.progress);
  const counted = progress && "done" in progress ? progress : undefined;
  return (
    <output className="fields">
      <progress aria-label="Progress" value={counted?.done} max={counted?.total} />
      {progress && describeImport(progress)}
    </output>
  );
}

/** Imports what was picked, and says how that goes. */
export default function ImportDialog({ picked }: { picked: Picked[] | Promise<Picked[]> }) {
  useEffect(() => void importPicked(picked), [picked]);
  const { working, asks, error, canReplace, done } = useImporting();
  if (!working && !asks && !error && !done) return null;
  const title = done?.title ?? (error ? "Nothing was imported" : asks ? "What was the temperature?" : "Importing…");
  return (
    <Modal className="importing" title={title} onClose={closeImport}>
      {working && <Progress />}
      {asks && <Question key={asks} file={asks} />}
      {error && <p role="alert">{error}</p>}
      {done?.notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
      {done?.unpaired && <OnePrompt />}
      {done?.study && <p>The study stays in this browser, in the Study menu.</p>}
      <p className="fields">
        <button type="button" className={done ? "primary" : undefined} onClick={closeImport}>
          {working || asks ? "Cancel" : "Close"}
        </button>
        {canReplace && (
          <button type="button" onClick={() => again({ replace: true })}>
            Replace the earlier ones
          </button>
        )}
        {error?.includes("give --values") &&
          (["raw", "tempered"] as const).map((values) => (
            <button key={values} type="button" onClick={() => again({ values })}>
              Read the values as {values}
            </button>
          ))}
        {done?.tempered !== undefined && (
          <button type="button" onClick={() => redo({ values: done.tempered ? "raw" : "tempered" })}>
            Read the values as {done.tempered ? "raw" : "tempered"}
          </button>
        )}
      </p>
    </Modal>
  );
}
