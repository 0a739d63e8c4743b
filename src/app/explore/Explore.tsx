import "./explore.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { variantHeadSize } from "../../metrics/summary.ts";
import type { PromptEntry } from "../../study/manifest.ts";
import type { Study } from "../../study/reader.ts";
import type { Vocabulary } from "../../trace/text.ts";
import { cutHeads, type Trace } from "../../trace/trace.ts";
import { quote } from "../../util/errors.ts";
import { NO_SELECTION, navigate, useView } from "../navigation.ts";
import { tracesQuery } from "../queries.ts";
import { Caveats } from "../reading/Caveats.tsx";
import { Reader } from "../reading/Reader.tsx";
import { TokenLinks } from "../share/TokenLinks.tsx";
import { useVocabulary } from "../studies/prefetch.ts";
import { WithStudy } from "../studies/WithStudy.tsx";
import { Failure, Loaded } from "../ui/Loading.tsx";
import { Notice } from "../ui/Notice.tsx";
import { useColumns } from "./columns.tsx";
import { FromFigures, useFigureToken } from "./FromFigures.tsx";
import { PromptBar } from "./PromptBar.tsx";
import { useLinkedPrompt } from "./use-linked-prompt.ts";
import { useTellingToken } from "./use-telling-token.ts";

/** The last prompt's texts stay this long while the next ones load, so that a quick change does not flicker. */
const LINGER_MS = 500;

function useTraces(study: Study, prompt: PromptEntry) {
  const [isLate, setLate] = useState(false);
  const query = useQuery({ ...tracesQuery(study, prompt), placeholderData: isLate ? undefined : keepPreviousData });
  const isWaiting = query.isPlaceholderData || !query.data;
  useEffect(() => {
    if (!isWaiting) return setLate(false);
    const timer = setTimeout(() => setLate(true), LINGER_MS);
    return () => clearTimeout(timer);
  }, [isWaiting]);
  return query;
}

interface TracesProps {
  study: Study;
  prompt: PromptEntry;
  all: Trace[];
  vocabulary: Vocabulary;
  /** They are still the last prompt's. */
  leaving: boolean;
}

function Traces({ study, prompt, all, vocabulary, leaving }: TracesProps) {
  const k = useView(variantHeadSize);
  const { traces: recorded, names, columns } = useColumns(all, study.manifest.conditions);
  const traces = useMemo(() => recorded.map((trace) => cutHeads(trace, k)), [recorded, k]);
  const telling = useTellingToken(recorded);
  const { values, cursor } = useFigureToken(recorded, names, study.manifest.temperatures);
  return (
    <>
      {(values || k) && <FromFigures values={values} k={k} />}
      <Caveats traces={recorded} failed={study.manifest.failed} />
      <Reader
        {...{ traces, recorded, vocabulary, columns, leaving }}
        fallback={cursor ?? telling}
        prompt={prompt.id}
        promptText={prompt.text}
        links={(token) => <TokenLinks token={{ ...token, prompt: prompt.id }} />}
      />
    </>
  );
}

function Prompt({ study, prompt }: { study: Study; prompt: PromptEntry }) {
  const query = useTraces(study, prompt);
  const { vocabulary, error } = useVocabulary(study, prompt);
  return (
    <>
      <PromptBar study={study} prompt={prompt} />
      <Failure inline title="Some candidates may be shown by id, since not all names could be loaded." error={error} />
      <Loaded query={query} what="this prompt’s traces" otherwise={<span>or choose another prompt above.</span>}>
        {(all) => <Traces {...{ study, prompt, all, vocabulary }} leaving={query.isPlaceholderData} />}
      </Loaded>
    </>
  );
}

function LinkedPrompt({ study }: { study: Study }) {
  const { id, prompt } = useLinkedPrompt(study);
  if (prompt) return <Prompt study={study} prompt={prompt} />;
  return (
    <Notice title="This link is out of date" detail={`The study has no prompt ${quote(id)}.`}>
      <button type="button" onClick={() => navigate({ ...NO_SELECTION, prompt: undefined })}>
        Open another prompt
      </button>
    </Notice>
  );
}

export default function Explore() {
  return <WithStudy>{(study) => <LinkedPrompt study={study} />}</WithStudy>;
}
