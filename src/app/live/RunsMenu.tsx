import { modelName } from "../../trace/model-name.ts";
import { addErrorContext, quote } from "../../util/errors.ts";
import { DeleteButton } from "../ui/DeleteButton.tsx";
import { download } from "../ui/download.ts";
import { FileButton } from "../ui/FileButton.tsx";
import { IconButton } from "../ui/Icon.tsx";
import { Menu } from "../ui/Menu.tsx";
import { openRun } from "./state/player.ts";
import { newKey } from "./state/run.ts";
import { deleteRun, keepSoon, listRuns, readRun, type SavedRun, useSavedRuns } from "./state/saved-runs.ts";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const saveFile = (promptId: string, file: Blob) => download(`thermoscope-${promptId}.jsonl`, file);

function openFile(file: File): void {
  openRun(async () => {
    const run = await readRun(file, newKey()).catch((error) => Promise.reject(addErrorContext(file.name, error)));
    keepSoon(run);
    return run;
  });
}

export function RunButton({ saved, shown, onOpen }: { saved: SavedRun; shown?: number; onOpen(): void }) {
  const { key, prompt, provenance, temperatures, supplied, savedAt, file } = saved;
  return (
    <button
      type="button"
      onClick={() => {
        onOpen();
        openRun(() => readRun(file, key), shown);
      }}
    >
      <span dir="auto">{prompt.text ?? prompt.id}</span>
      <small>
        {supplied && "Supplied · "}T = {temperatures.join(", ")} · {modelName({ model: provenance.model })} ·{" "}
        {when.format(savedAt)}
      </small>
    </button>
  );
}

function Row({ saved, close }: { saved: SavedRun; close(): void }) {
  const name = quote(saved.prompt.text ?? saved.prompt.id);
  return (
    <li>
      <RunButton saved={saved} onOpen={close} />
      <IconButton icon="save" label={`Download ${name}`} onClick={() => saveFile(saved.prompt.id, saved.file)} />
      <DeleteButton name={name} onDelete={() => deleteRun(saved.key)} />
    </li>
  );
}

export function RunsMenu() {
  const runs = useSavedRuns();
  return (
    <Menu label="Runs" className="tool runs-menu" onOpen={listRuns}>
      {(close) => (
        <>
          <h2>Runs in this browser</h2>
          <p>{runs.length ? "They open and replay without a model." : "Every run is kept here. There is none yet."}</p>
          <FileButton
            accept=".jsonl,.json,.ndjson"
            onFiles={([file]) => {
              close();
              openFile(file);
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
      )}
    </Menu>
  );
}
