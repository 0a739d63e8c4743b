import { useEffect, useMemo } from "react";
import { tellingToken } from "../../metrics/cursor.ts";
import { variantHeadSize } from "../../metrics/summary.ts";
import { openingPrompt } from "../../study/manifest.ts";
import type { Study } from "../../study/reader.ts";
import { cutHeads } from "../../trace/trace.ts";
import { quote } from "../../util/errors.ts";
import { NO_SELECTION, navigate, useView } from "../navigation.ts";
import { Caveats } from "../reading/Caveats.tsx";
import { Reader } from "../reading/Reader.tsx";
import { loadVocabulary, showPrompt, useStudy } from "../studies/study.ts";
import { Retry, WithStudy } from "../studies/WithStudy.tsx";
import { Notice } from "../ui/Notice.tsx";
import { useColumns } from "./columns.tsx";
import { FromFigures, useFigureToken } from "./FromFigures.tsx";
import { PromptBar } from "./PromptBar.tsx";

function Prompts({ study }: { study: Study }) {
  const { shown, vocabulary, vocabularyError } = useStudy();
  const id = useView((view) => view.prompt);
  const k = useView(variantHeadSize);
  const { prompts, temperatures } = study.manifest;
  const prompt = id === undefined ? openingPrompt(study.manifest) : prompts.find((entry) => entry.id === id);
  const { traces: recorded, columns } = useColumns(shown?.traces);
  const traces = useMemo(() => recorded?.map((trace) => cutHeads(trace, k)), [recorded, k]);
  const telling = useMemo(() => recorded && tellingToken(recorded), [recorded]);
  const { values, cursor } = useFigureToken(recorded, temperatures);

  useEffect(() => {
    if (!prompt) return;
    showPrompt(study, prompt);
    loadVocabulary(study, prompt);
  }, [study, prompt]);

  if (!prompt) {
    return (
      <Notice title="This link is out of date" detail={`The study has no prompt ${quote(id ?? "")}.`}>
        <button type="button" onClick={() => navigate({ ...NO_SELECTION, prompt: undefined })}>
          Open another prompt
        </button>
      </Notice>
    );
  }

  const leaving = shown?.prompt !== prompt;
  return (
    <>
      <PromptBar study={study} prompt={prompt} />
      {(values || k) && <FromFigures values={values} k={k} />}
      {recorded && <Caveats traces={recorded} failed={study.manifest.failed} />}
      {vocabularyError && (
        <Notice
          inline
          title="Candidates are shown by id, since their names could not be loaded."
          detail={vocabularyError}
        >
          <Retry />
        </Notice>
      )}
      {shown?.error && !leaving && (
        <Notice title="This prompt’s traces could not be loaded" detail={shown.error}>
          <Retry /> <span>or choose another prompt above.</span>
        </Notice>
      )}
      {shown && traces && telling && (
        <Reader
          traces={traces}
          vocabulary={vocabulary}
          fallback={cursor ?? telling}
          prompt={shown.prompt.id}
          columns={columns}
          leaving={leaving}
        />
      )}
    </>
  );
}

export function Explore() {
  return <WithStudy>{(study) => <Prompts study={study} />}</WithStudy>;
}
