import { lazy, memo, Suspense, useCallback, useState } from "react";
import { plural } from "../../core/format.ts";
import { modelName } from "../../core/model-name.ts";
import { useStudy } from "../../state/study.ts";
import type { Picked } from "../../study/import-here.ts";
import { Menu } from "../shell/Menu.tsx";
import { useDrop } from "./use-drop.ts";

// These stay out of the first download.
const StudyList = lazy(() => import("./StudyList.tsx"));
const ImportDialog = lazy(() => import("./ImportDialog.tsx"));

/** Which study is open, the others on offer, and the way in for one's own files. */
export const StudyMenu = memo(({ shown }: { shown: boolean }) => {
  const provenance = useStudy((state) => state.study?.manifest.provenance);
  const [used, setUsed] = useState(false);
  const onFiles = useCallback(async (picked: Picked[] | Promise<Picked[]>) => {
    setUsed(true);
    (await import("../../state/importing.ts")).importPicked(picked);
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
