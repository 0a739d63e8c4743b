import { memo, Suspense, useState } from "react";
import { ErrorBoundary } from "react-error-boundary";
import type { Picked } from "../../importers/browser-import.ts";
import { nameKind } from "../../study/listing.ts";
import { modelName } from "../../trace/provenance.ts";
import { plural } from "../../util/format.ts";
import { useOpenStudy } from "../queries.ts";
import { lazyView, ViewFault } from "../ui/Boundary.tsx";
import { Menu } from "../ui/Menu.tsx";
import { Modal } from "../ui/Modal.tsx";
import { useDrop } from "./use-drop.ts";

const StudyList = lazyView(() => import("./StudyList.tsx"));
const ImportDialog = lazyView(() => import("./ImportDialog.tsx"));

function ImportFault({ error, close }: { error: unknown; close(): void }) {
  return (
    <Modal className="importing" title="Nothing was imported" onClose={close}>
      <ViewFault error={error} inline />
      <p className="fields">
        <button type="button" onClick={close}>
          Close
        </button>
      </p>
    </Modal>
  );
}

/** Which study is open, the others on offer, and the way in for one's own files. */
export const StudyMenu = memo(({ shown, named }: { shown: boolean; named: boolean }) => {
  const manifest = useOpenStudy(named).data?.manifest;
  const [picked, setPicked] = useState<Picked[] | Promise<Picked[]>>();
  const over = useDrop(setPicked);
  const names = [...new Set(manifest?.provenance.map(modelName))];
  const kind = manifest && named && nameKind(manifest);
  const face = (
    <>
      <span className="long">
        {kind ? `Study (${kind})` : "Study"}
        {named && names.length > 0 && `: ${names.length === 1 ? names[0] : plural(names.length, "source")}`}
      </span>
      <span className="short">Study</span>
    </>
  );
  return (
    <>
      {shown && (
        <Menu label="Studies" face={face} buttonClass="quiet about" className="studies">
          {(close) => <StudyList close={close} onFiles={setPicked} />}
        </Menu>
      )}
      {over && <p className="drop-here">Drop to open. Nothing is uploaded.</p>}
      {picked && (
        <ErrorBoundary fallbackRender={({ error }) => <ImportFault error={error} close={() => setPicked(undefined)} />}>
          <Suspense>
            <ImportDialog picked={picked} />
          </Suspense>
        </ErrorBoundary>
      )}
    </>
  );
});
