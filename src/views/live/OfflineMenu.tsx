import { useEffect } from "react";
import { count } from "../../core/format.ts";
import { checkOffline, prepareOffline, removeOffline, useOffline } from "../../state/live/offline.ts";
import { Menu } from "../shell/Menu.tsx";

function report({ stage, done = 0, total = 0, withModel, error }: ReturnType<typeof useOffline.getState>): string {
  if (error) return `Not ready: ${error}.`;
  if (stage === "model") return "Fetching the model, and running one token…";
  if (stage === "files") return `Fetching the app and the study: ${count(done)} of ${count(total)} files…`;
  if (stage === "outdated")
    return "The offline copy still works, but is of an earlier release. Prepare again to renew it.";
  if (stage !== "ready") return "";
  if (withModel === undefined)
    return "This browser has an offline copy of the app and the study. Prepare again to check the model.";
  return `Ready. ${withModel ? "The model ran a token, and it is stored with" : "This site has no model, but stored are"} the app and the study. A reload now works without the server.`;
}

export function OfflineMenu() {
  const state = useOffline();
  const working = state.stage === "files" || state.stage === "model";
  useEffect(() => void checkOffline(), []);
  return (
    <Menu label="Offline" face={state.stage === "ready" ? "Offline ✓" : undefined} className="tool">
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
            <b>{report(state)}</b>
          </p>
        </>
      )}
    </Menu>
  );
}
