import { useEffect } from "react";
import { count } from "../../util/format.ts";
import { useKeptBytes, usePlan } from "../live/use-plan.ts";
import { Menu } from "../ui/Menu.tsx";
import { checkOffline, prepareOffline, removeOffline, useOffline } from "./offline.ts";

/** `lacksModel` says that a model is chosen, and that this browser does not have its files. */
function report(
  { stage, done = 0, total = 0, ran, error }: ReturnType<typeof useOffline.getState>,
  lacksModel: boolean,
): string {
  if (error) return `Not prepared: ${error}.${stage ? " The earlier copy is still there." : ""}`;
  if (stage === "model") return "Fetching the model, and running one token…";
  if (stage === "files") return `Fetching the app and the study: ${count(done)} of ${count(total)} files…`;
  if (!stage) return "";
  if (lacksModel) return "The app and the study are stored, but the chosen model is not. Prepare again to add it.";
  if (stage === "outdated")
    return "The offline copy still works, but is of an earlier release. Prepare again to renew it.";
  const stored = ran ? "The model ran a token, and it is stored with" : "This browser has a copy of";
  return `Ready. ${stored} the app and the study. A reload works without the server.`;
}

export function OfflineMenu() {
  const state = useOffline();
  const working = state.stage === "files" || state.stage === "model";
  const { entry } = usePlan();
  const kept = useKeptBytes(entry?.prefix);
  const lacksModel = entry !== undefined && !(kept && (entry.kind === "published" || kept >= (entry.bytes ?? 0)));
  useEffect(() => void checkOffline(), []);
  return (
    <Menu label="Offline" face={state.stage === "ready" && !lacksModel ? "Offline ✓" : undefined} className="tool">
      {() => (
        <>
          <h2>Present without a network</h2>
          <p>Stores the app, the chosen model and the study’s recordings in this browser.</p>
          <p className="fields">
            <button
              type="button"
              className="primary"
              aria-disabled={working}
              onClick={() => working || prepareOffline()}
            >
              Prepare for offline
            </button>
            {state.stage && !working && (
              <button type="button" onClick={removeOffline}>
                Remove the copy
              </button>
            )}
          </p>
          <p aria-live="polite" aria-busy={working}>
            <b>{report(state, lacksModel)}</b>
          </p>
        </>
      )}
    </Menu>
  );
}
