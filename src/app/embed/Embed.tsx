import "../inspector/inspector.css";
import "./embed.css";
import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { variantHeadSize } from "../../metrics/summary.ts";
import { needsExcerpts, readExcerpt } from "../../study/excerpts.ts";
import type { PromptEntry } from "../../study/manifest.ts";
import type { Study } from "../../study/reader.ts";
import type { Vocabulary } from "../../trace/text.ts";
import { cutHeads, type Trace } from "../../trace/trace.ts";
import { quote } from "../../util/errors.ts";
import { useColumns } from "../explore/columns.tsx";
import { useLinkedPrompt } from "../explore/use-linked-prompt.ts";
import { useTellingToken } from "../explore/use-telling-token.ts";
import { linkTo, useView } from "../navigation.ts";
import { studyKey } from "../queries.ts";
import { useVocabulary } from "../studies/prefetch.ts";
import { WithStudy } from "../studies/WithStudy.tsx";
import { Failure, Loaded } from "../ui/Loading.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Passage } from "./Passage.tsx";

function OutOfDate({ lacks }: { lacks: string }) {
  return (
    <Notice title="This link is out of date" detail={`The study has no ${lacks}.`}>
      <a href={linkTo("explore")} target="_blank" rel="noopener">
        Open the study in Thermoscope
      </a>
    </Notice>
  );
}

interface LinkedTokenProps {
  study: Study;
  prompt: PromptEntry;
  all: Trace[];
  vocabulary: Vocabulary;
}

/** The token that Explore would show for the same keys. */
function LinkedToken({ study, prompt, all, vocabulary }: LinkedTokenProps) {
  const view = useView();
  const k = variantHeadSize(view);
  const { traces } = useColumns(all, study.manifest.conditions);
  const telling = useTellingToken(traces);
  const recorded = view.trace === undefined ? traces[telling.trace] : all.find(({ id }) => id === view.trace);
  const trace = useMemo(() => recorded && cutHeads(recorded, k), [recorded, k]);
  if (!trace) return <OutOfDate lacks={`trace ${quote(view.trace ?? "")}`} />;
  const position = view.position ?? telling.position;
  if (position >= trace.steps.length) return <OutOfDate lacks={`token ${position + 1} in ${quote(trace.id)}`} />;
  return <Passage key={`${trace.id} ${position}`} {...{ prompt, trace, vocabulary }} start={position} />;
}

/** The trace that the link names, if the site offers it alone, and otherwise all of the prompt's. */
function useLinkedTraces(study: Study, prompt: PromptEntry) {
  const trace = useView((view) => (needsExcerpts(prompt) ? view.trace : undefined));
  return useQuery({
    queryKey: ["embedded traces", studyKey(study), prompt.id, trace],
    queryFn: () => (trace ? readExcerpt(study, prompt, trace).catch(() => study.traces(prompt)) : study.traces(prompt)),
  });
}

function Prompt({ study, prompt }: { study: Study; prompt: PromptEntry }) {
  const query = useLinkedTraces(study, prompt);
  const { vocabulary, error } = useVocabulary(study, prompt, { ahead: false });
  return (
    <>
      <Failure inline title="Some tokens are shown by id, since their names could not be loaded." error={error} />
      <Loaded query={query} what="the text">
        {(all) => <LinkedToken {...{ study, prompt, all, vocabulary }} />}
      </Loaded>
    </>
  );
}

function LinkedPrompt({ study }: { study: Study }) {
  const { id, prompt } = useLinkedPrompt(study);
  return prompt ? <Prompt study={study} prompt={prompt} /> : <OutOfDate lacks={`prompt ${quote(id)}`} />;
}

/** One token of a study, for a frame in someone else's page. */
export default function Embed() {
  return (
    <div className="embed">
      <WithStudy>{(study) => <LinkedPrompt study={study} />}</WithStudy>
    </div>
  );
}
