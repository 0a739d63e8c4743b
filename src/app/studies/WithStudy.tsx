import { type ReactNode, useEffect } from "react";
import { MAIN_STUDY } from "../../study/listing.ts";
import type { Study } from "../../study/reader.ts";
import { useView } from "../navigation.ts";
import { Notice } from "../ui/Notice.tsx";
import { openChosenStudy, useStudy } from "./study.ts";

export function Retry() {
  return (
    <button type="button" onClick={openChosenStudy}>
      Try again
    </button>
  );
}

/** Opens the study for a page that needs one, or says why it cannot. */
export function WithStudy({ children }: { children: (study: Study) => ReactNode }) {
  const study = useStudy((state) => state.study);
  const name = useView((view) => view.study);
  const error = useStudy((state) => state.studyError);
  useEffect(() => {
    if (!study) openChosenStudy();
  }, [study]);

  if (error || study?.manifest.prompts.length === 0) {
    return (
      <Notice
        title={error ? "The study could not be opened" : "This study has no traces yet"}
        detail={error ?? "Its capture may still be running."}
      >
        <Retry /> {name !== MAIN_STUDY && <a href="#/explore">Open this site’s study</a>}
        <a href="#/live">Generate your own in Live</a>
      </Notice>
    );
  }
  return study ? children(study) : <output className="boot">Opening the study…</output>;
}
