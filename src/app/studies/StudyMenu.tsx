import { lazy, memo, Suspense, useCallback, useState } from "react";
import type { Picked } from "../../importers/browser-import.ts";
import { modelName } from "../../trace/model-name.ts";
import { plural } from "../../util/format.ts";
import { useOpenStudy } from "../queries.ts";
import { Menu } from "../ui/Menu.tsx";
import { useDrop } from "./use-drop.ts";

// These stay out of the first download.
const StudyList = lazy(() => import("./StudyList.tsx"));
const ImportDialog = lazy(() => import("./ImportDialog.tsx"));

/** Which study is open, the others on offer, and the way in for one's own files. */
export const StudyMenu = memo(({ shown }: { shown: boolean }) => {
  const provenance = useOpenStudy(shown).data?.manifest.provenance;
  const [used, setUsed] = useState(false);
  const onFiles = useCallback(async (picked: Picked[] | Promise<Picked[]>) => {
    setUsed(true);
    (await import("./importing.ts")).importPicked(picked);
  }, []);
  const over = useDrop(onFiles);
  const names = [...new Set(provenance?.map(modelName))];
  const face = (
    <>
      <span className="long">
        Study{names.length > 0 && `: ${names.length === 1 ? names[0] : plural(names.length, "source")}`}
      </span>
      <span className="short">Study</span>
    </>
  );
  return (
    <>
      {shown && (
        <Menu label="Studies" face={face} buttonClass="quiet about" className="studies">
          {(close) => (
            <Suspense>
              <StudyList close={close} onFiles={onFiles} />
            </Suspense>
          )}
        </Menu>
      )}
      {over && <p className="drop-here">Drop to open. Nothing is uploaded.</p>}
      <Suspense>{used && <ImportDialog />}</Suspense>
    </>
  );
});
