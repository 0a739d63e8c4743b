import { modelName } from "../../trace/provenance.ts";
import { quote } from "../../util/errors.ts";
import { DeleteButton } from "../ui/DeleteButton.tsx";
import { download } from "../ui/download.ts";
import { FileButton } from "../ui/FileButton.tsx";
import { IconButton } from "../ui/Icon.tsx";
import { Menu } from "../ui/Menu.tsx";
import type { SavedRun } from "./state/saved-run.ts";
import { live, useLive } from "./use-live.ts";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const saveFile = (promptId: string, file: Blob) => download(`thermoscope-${promptId}.jsonl`, file);

export function RunButton({ saved, shown, onOpen }: { saved: SavedRun; shown?: number; onOpen(): void }) {
  const { prompt, provenance, temperatures, supplied, savedAt } = saved;
  return (
    <button
      type="button"
      onClick={() => {
        onOpen();
        live.openSaved(saved, shown);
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
      <DeleteButton name={name} onDelete={() => live.deleteRun(saved.key)} />
    </li>
  );
}

export function RunsMenu() {
  const runs = useLive((state) => state.savedRuns);
  return (
    <Menu label="Runs" className="tool runs-menu" onOpen={live.listRuns}>
      {(close) => (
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
      )}
    </Menu>
  );
}
