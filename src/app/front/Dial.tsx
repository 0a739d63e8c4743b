import "./dial.css";
import { useCallback, useState } from "react";
import { openingPrompt, type PromptEntry } from "../../study/manifest.ts";
import type { Study } from "../../study/reader.ts";
import { isSample, startingCondition } from "../../trace/condition.ts";
import { linkTo, navigate, useView } from "../navigation.ts";
import { studyName } from "../queries.ts";
import { useVocabulary } from "../studies/prefetch.ts";
import { Failure, Loaded } from "../ui/Loading.tsx";
import { FRONT } from "../url.ts";
import { Odds } from "./Odds.tsx";
import { PassageText } from "./PassageText.tsx";
import { describeChoice, describePassage, nameSetup, type Passage } from "./passages.ts";
import { Said } from "./Said.tsx";
import { findNearest, Slider } from "./Slider.tsx";
import { usePassages } from "./use-passages.ts";

/** Warm enough that the leak shows before anything is touched. */
const FIRST_TEMPERATURE = 1.3;

function AnotherPrompt({ study, after }: { study: Study; after: PromptEntry }) {
  const { prompts } = study.manifest;
  const next = prompts[(prompts.indexOf(after) + 1) % prompts.length];
  return (
    next !== after && (
      <button type="button" className="link" onClick={() => navigate({ prompt: next.id, step: undefined })}>
        Another prompt
      </button>
    )
  );
}

function Recordings({ study, asked, passages }: { study: Study; asked: PromptEntry; passages: Passage[] }) {
  const t = useView((view) => view.t);
  const temperatures = passages.map(({ trace }) => trace.temperature);
  const passage = passages[findNearest(temperatures, t ?? FIRST_TEMPERATURE)];
  const { trace, words, lens } = passage;
  const prompt = study.manifest.prompts.find(({ id }) => id === trace.promptId) ?? asked;
  const { vocabulary, error } = useVocabulary(study, prompt, { ahead: false });

  const [choice, setChoice] = useState<{ passage: Passage; word: number }>();
  const onChoose = useCallback((word: number) => setChoice({ passage, word }), [passage]);
  const chosen = choice?.passage === passage ? choice.word : undefined;
  // Every text starts from the same belief, so at the first token the temperature alone moves the picture.
  const position = chosen === undefined ? 0 : words[chosen].position;
  function slide(t: number): void {
    // A chosen word would take the focus from the slider when its text came round again.
    setChoice(undefined);
    navigate({ t, step: undefined }, "slide");
  }

  return (
    <>
      {passages.length > 1 && (
        <div className={t === undefined ? "untouched" : undefined}>
          <Slider
            label="Temperature"
            stops={temperatures}
            value={trace.temperature}
            ends={["plays safe", "takes risks"]}
            onChange={slide}
          />
        </div>
      )}
      <div className="panes" aria-busy={prompt !== asked}>
        <p className="asked">
          <span className="two-lines" title={prompt.text}>
            {prompt.text ? "Asked:" : "Prompt"} <bdi>{prompt.text ?? prompt.id}</bdi>
          </span>
          <AnotherPrompt study={study} after={asked} />
        </p>
        <PassageText passage={passage} chosen={chosen} onChoose={onChoose} />
        <p className="tally" aria-live="polite">
          <Said phrase={describePassage(passage)} onFollow={() => onChoose(passage.apartAt ?? 0)} />
        </p>
        <p className="chosen">
          <Said phrase={describeChoice(passage, position)} />
        </p>
        <Odds {...{ passage, position, vocabulary }} />
        <p className="hint">
          {isSample(trace) && nameSetup(startingCondition(trace), study.manifest.conditions)}
          {lens.scope === "head" && "Only the likeliest words were recorded, so the shares are among those. "}
          Choose any word to see its odds, or{" "}
          <a href={linkTo("explore", { study: studyName(study), prompt: prompt.id, trace: trace.id, position })}>
            look closer
          </a>
          .
        </p>
      </div>
      <Failure inline title="The names of the other words could not be loaded." error={error} />
    </>
  );
}

/** One slider through a prompt's recorded texts, with the leak beside them. */
export function Dial({ study }: { study: Study }) {
  const id = useView((view) => view.prompt);
  const asked = study.manifest.prompts.find((prompt) => prompt.id === id) ?? openingPrompt(study.manifest);
  const back = asked !== openingPrompt(study.manifest) && <a href={linkTo(FRONT)}>Back to the first prompt</a>;
  return (
    <Loaded query={usePassages(study, asked)} what="the texts" otherwise={back}>
      {(passages) => <Recordings {...{ study, asked, passages }} />}
    </Loaded>
  );
}
