import "./sections/sections.css";
import { useEffect, useMemo } from "react";
import { openingPrompt } from "../../study/manifest.ts";
import type { Study } from "../../study/reader.ts";
import { useView } from "../navigation.ts";
import { studyName } from "../queries.ts";
import { useVocabulary } from "../studies/prefetch.ts";
import { Loaded } from "../ui/Loading.tsx";
import type { Passage } from "./passages.ts";
import { Cutting } from "./sections/Cutting.tsx";
import { chooseExample } from "./sections/example.ts";
import { HalfLife } from "./sections/HalfLife.tsx";
import { Leaking } from "./sections/Leaking.tsx";
import { Paper } from "./sections/Paper.tsx";
import { Dividing, Scores } from "./sections/Scores.tsx";
import { usePassages } from "./use-passages.ts";

interface ArticleProps {
  study: Study;
  /** Only the bundled studies are set beside the paper. */
  isBundled: boolean;
}

function Sections({ study, isBundled, passages }: ArticleProps & { passages: Passage[] }) {
  const { vocabulary } = useVocabulary(study, openingPrompt(study.manifest), { ahead: false });
  const example = useMemo(() => chooseExample(studyName(study), passages, vocabulary), [study, passages, vocabulary]);
  const step = useView((view) => view.step);
  useEffect(() => void document.getElementById(`step-${step}`)?.scrollIntoView({ behavior: "instant" }), [step]);
  return (
    <>
      <Scores key={`${example.trace.id} ${example.position}`} example={example} />
      <Dividing example={example} />
      <Leaking example={example} />
      {study.cached?.["overview-full"] && <HalfLife study={study} />}
      <Cutting example={example} />
      {isBundled && <Paper />}
    </>
  );
}

/** The sections under the first screen. */
export default function Article({ study, isBundled }: ArticleProps) {
  return (
    <Loaded query={usePassages(study, openingPrompt(study.manifest))} what="the example">
      {(passages) => <Sections {...{ study, isBundled, passages }} />}
    </Loaded>
  );
}
