import { modelName } from "../../trace/provenance.ts";
import { count, megabytes, plural } from "../../util/format.ts";
import { clearKept } from "../live/model/kept-files.ts";
import { chooseStudy, navigate, useView } from "../navigation.ts";
import { DeleteButton } from "../ui/DeleteButton.tsx";
import { Failure } from "../ui/Loading.tsx";
import { removeCopy, removeStudy } from "./copy.ts";
import { type Preparing, prepareOffline, usePreparing } from "./prepare.ts";
import { type Readiness, useReadiness } from "./use-readiness.ts";

function describeState({ stage, done, total, ran, error }: Preparing, facts: Readiness | undefined): string {
  const { study, model } = useView.getState();
  if (error) return `Not prepared: ${error}.${facts ? " The earlier copy is still there." : ""}`;
  if (stage === "model") return "Fetching the model, and running one token…";
  if (stage) return `Storing the app and the study${done && total ? `: ${count(done)} of ${count(total)} files` : ""}…`;
  if (!facts) return "";
  const { lacksStudy, lacksModel, isOutdated, studies } = facts;
  if (lacksStudy && studies.some(({ name }) => name === study))
    return "The open study differs from the stored one of its name. Preparing again replaces that one.";
  if (lacksStudy && lacksModel) return "The open study and the chosen model are not stored. Prepare again to add them.";
  if (lacksStudy) return "The app is stored, but the open study is not. Prepare again to add it.";
  if (lacksModel) return "The app and the study are stored, but the chosen model is not. Prepare again to add it.";
  if (isOutdated) return "The offline copy still works, but is of an earlier release. Prepare again to renew it.";
  const stored =
    ran && ran.choice === model ? "The model ran a token, and it is stored with" : "This browser has a copy of";
  return `Ready. ${stored} the app and the study. A reload works without the server.`;
}

interface StoredItemProps {
  title: string;
  detail: string;
  isOpen: boolean;
  onOpen(): void;
  onDelete(): void;
}

function StoredItem({ title, detail, isOpen, onOpen, onDelete }: StoredItemProps) {
  return (
    <li>
      <button type="button" className={isOpen ? "on" : undefined} aria-current={isOpen || undefined} onClick={onOpen}>
        <span dir="auto">{title}</span>
        <small>{detail}</small>
      </button>
      <DeleteButton name={`${title}, ${detail}`} onDelete={onDelete} />
    </li>
  );
}

function StoredList({ studies, models }: Readiness) {
  const { study, model } = useView();
  return (
    <ul className="choices" aria-label="Stored for offline use">
      {studies.map(({ name, title, prompts }) => (
        <StoredItem
          key={name}
          title={title}
          detail={`Study “${name}” · ${plural(prompts, "prompt")}`}
          isOpen={name === study}
          onOpen={() => chooseStudy(name)}
          onDelete={() => removeStudy(name)}
        />
      ))}
      {models.map((entry) => (
        <StoredItem
          key={entry.choice ?? ""}
          title={modelName(entry)}
          detail={`Model${entry.bytes ? ` · ${megabytes(entry.bytes)}` : ""}`}
          isOpen={entry.choice === model}
          onOpen={() => navigate({ model: entry.choice })}
          onDelete={() => entry.prefix && clearKept(entry.prefix)}
        />
      ))}
    </ul>
  );
}

/** Whether the open study and the chosen model would work with no server. */
export function useIsReadyOffline(): boolean {
  const working = usePreparing().stage !== undefined;
  const { facts } = useReadiness();
  return Boolean(facts && !working && !facts.lacksStudy && !facts.lacksModel && !facts.isOutdated);
}

export function Offline() {
  const preparing = usePreparing();
  const { hasCopy, facts, error } = useReadiness();
  const working = preparing.stage !== undefined;
  return (
    <>
      <h2>Present without a network</h2>
      <p>Stores the app, the chosen model and the open study in this browser, beside those stored before.</p>
      <p className="fields">
        <button type="button" className="primary" aria-disabled={working} onClick={() => working || prepareOffline()}>
          Prepare for offline
        </button>
        {hasCopy && !working && (
          <DeleteButton label="Remove the copy" name="the app and every stored study" onDelete={removeCopy} />
        )}
      </p>
      <p aria-live="polite" aria-busy={working}>
        <b>{describeState(preparing, facts)}</b>
      </p>
      <Failure inline title="The stored copy could not be read." error={error} />
      {facts && <StoredList {...facts} />}
    </>
  );
}
