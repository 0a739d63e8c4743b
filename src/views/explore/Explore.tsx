import { useEffect, useMemo } from "react";
import { tellingToken } from "../../core/cursor.ts";
import { quote } from "../../core/errors.ts";
import { NO_SELECTION, navigate, useView } from "../../state/navigation.ts";
import { openStudy, showPrompt, useStudy } from "../../state/study.ts";
import { Reader } from "../reading/Reader.tsx";
import { Notice } from "../shell/Notice.tsx";
import { PromptBar } from "./PromptBar.tsx";

const retry = (
  <button type="button" onClick={openStudy}>
    Try again
  </button>
);
const toLive = <a href="#/live">Generate your own in Live</a>;

export function Explore() {
  const { study, studyError, shown, vocabulary, vocabularyError } = useStudy();
  const id = useView((view) => view.prompt);
  const prompts = study?.manifest.prompts;
  const prompt = id === undefined ? prompts?.[0] : prompts?.find((entry) => entry.id === id);
  const traces = shown?.traces;
  const telling = useMemo(() => traces && tellingToken(traces), [traces]);

  useEffect(() => {
    if (!study) openStudy();
    else if (prompt) showPrompt(study, prompt);
  }, [study, prompt]);

  if (studyError) {
    return (
      <Notice title="The study could not be opened" detail={studyError}>
        {retry} {toLive}
      </Notice>
    );
  }
  if (!study) return <output className="boot">Opening the study…</output>;
  if (!prompt) {
    return id === undefined ? (
      <Notice title="This study has no traces yet" detail="Its capture may still be running.">
        {retry} {toLive}
      </Notice>
    ) : (
      <Notice title="This link is out of date" detail={`The study has no prompt ${quote(id)}.`}>
        <button type="button" onClick={() => navigate({ ...NO_SELECTION, prompt: undefined })}>
          Open the first prompt
        </button>
      </Notice>
    );
  }

  const leaving = shown?.prompt !== prompt;
  return (
    <>
      <PromptBar study={study} prompt={prompt} />
      {vocabularyError && (
        <Notice
          inline
          title="Candidates are shown by id, since their names could not be loaded."
          detail={vocabularyError}
        >
          {retry}
        </Notice>
      )}
      {shown?.error && !leaving && (
        <Notice title="This prompt’s traces could not be loaded" detail={shown.error}>
          {retry} <span>or choose another prompt above.</span>
        </Notice>
      )}
      {shown && traces && telling && (
        <Reader traces={traces} vocabulary={vocabulary} fallback={telling} prompt={shown.prompt.id} leaving={leaving} />
      )}
    </>
  );
}
