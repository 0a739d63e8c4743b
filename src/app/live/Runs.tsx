import { useEffect } from "react";
import { framingName } from "../../trace/framing.ts";
import { modelName } from "../../trace/provenance.ts";
import { errorMessage, quote } from "../../util/errors.ts";
import { plural } from "../../util/format.ts";
import { DeleteButton } from "../ui/DeleteButton.tsx";
import { download } from "../ui/download.ts";
import { FileButton } from "../ui/FileButton.tsx";
import { IconButton } from "../ui/Icon.tsx";
import type { SavedRun } from "./state/saved-run.ts";
import { live, useLive } from "./use-live.ts";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const saveFile = (file: Promise<File>) =>
  file.then(
    (ready) => download(ready.name, ready),
    (error) => live.warn(errorMessage(error)),
  );

/** What tells a run from others of the same prompt. */
export function RunSummary({ saved }: { saved: SavedRun }) {
  const { provenance, temperatures, supplied, savedAt, tokens, cuts = [], opening } = saved;
  const facts = [
    supplied && "Supplied",
    `T = ${temperatures.join(", ")}`,
    ...cuts,
    !supplied && provenance.seed !== undefined && `seed ${provenance.seed}`,
    tokens && plural(tokens, "token"),
    modelName({ model: provenance.model }),
    framingName(provenance),
    when.format(savedAt),
  ];
  return (
    <>
      {opening && <q dir="auto">{opening}</q>}
      <small className="facts">{facts.filter(Boolean).join(" · ")}</small>
    </>
  );
}

function Row({ saved, close }: { saved: SavedRun; close(): void }) {
  const name = quote(saved.prompt.text ?? saved.prompt.id);
  return (
    <li>
      <button
        type="button"
        onClick={() => {
          close();
          live.openSaved(saved.key);
        }}
      >
        <span dir="auto">{saved.prompt.text ?? saved.prompt.id}</span>
        <RunSummary saved={saved} />
      </button>
      <IconButton icon="save" label={`Download ${name}`} onClick={() => saveFile(live.exportSaved(saved.key))} />
      <DeleteButton name={name} onDelete={() => live.deleteRun(saved.key)} />
    </li>
  );
}

export function Runs({ close }: { close(): void }) {
  const runs = useLive((state) => state.savedRuns);
  useEffect(() => void live.listRuns(), []);
  return (
    <>
      <h2>Runs in this browser</h2>
      <p>{runs.length ? "They open and replay without a model." : "Every run is kept here. There is none yet."}</p>
      <FileButton
        accept=".jsonl,.json,.ndjson"
        onFiles={([file]) => {
          close();
          live.openFile(file);
        }}
      >
        Open a file
      </FileButton>
      <ul className="choices">
        {runs.map((saved) => (
          <Row key={saved.key} saved={saved} close={close} />
        ))}
      </ul>
    </>
  );
}
