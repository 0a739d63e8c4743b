import { useMemo, useRef } from "react";
import type { PromptEntry } from "../../study/manifest.ts";
import type { Study } from "../../study/reader.ts";
import { count } from "../../util/format.ts";
import { NO_SELECTION, navigate, pageView, useView } from "../navigation.ts";
import { matchingPrompts } from "../studies/matching-prompts.ts";
import { usePrefetchTraces } from "../studies/prefetch.ts";
import { FamilySelect } from "../ui/FamilySelect.tsx";
import { IconButton, IconLabel } from "../ui/Icon.tsx";
import { useKeys } from "../ui/use-keys.ts";
import { viewHash } from "../url.ts";
import { PromptSearch } from "./PromptSearch.tsx";

/** The next prompt is fetched once the reader has had time to settle on this one. */
const PREFETCH_AFTER_MS = 1500;

/** Past this many characters a prompt is set smaller, and may scroll. */
const LONG_PROMPT = 150;

function open(prompt: PromptEntry | undefined): void {
  if (prompt) navigate({ ...NO_SELECTION, prompt: prompt.id });
}

/** The prompt, and the ways to another: search, a family, and stepping through those that match. */
export function PromptBar({ study, prompt }: { study: Study; prompt: PromptEntry }) {
  const { prompts } = study.manifest;
  const search = useView((view) => view.search);
  const family = useView((view) => view.family);
  const matches = useMemo(() => matchingPrompts(prompts, search, family), [prompts, search, family]);
  const long = (prompt.text?.length ?? 0) > LONG_PROMPT;
  const index = matches.indexOf(prompt);
  const previous = matches.at(Math.max(0, index) - 1);
  const next = matches.at((index + 1) % matches.length);

  const heading = useRef<HTMLHeadingElement>(null);

  useKeys({ "[": () => open(previous), "]": () => open(next) });
  usePrefetchTraces(study, next, { afterMs: PREFETCH_AFTER_MS });

  function filter(chosen: string): void {
    const [first] = matchingPrompts(prompts, search, chosen);
    const stays = !first || !chosen || prompt.family === chosen;
    navigate(stays ? { family: chosen } : { ...NO_SELECTION, family: chosen, prompt: first.id });
  }

  return (
    <div className="prompt-bar">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long prompt scrolls */}
      <h1 ref={heading} dir="auto" className={long ? "long" : undefined} tabIndex={0}>
        {prompt.text ?? prompt.id}
      </h1>
      <div className="prompt-tools">
        {prompt.text && (
          <a
            className="button quiet"
            aria-label="Open in Live"
            href={viewHash({ ...pageView("live"), ...NO_SELECTION, prompt: prompt.id })}
            title="Run this prompt on the model in your browser"
          >
            <IconLabel icon="play" label="Open in Live" />
          </a>
        )}
        <PromptSearch
          {...{ search, family, matches }}
          current={prompt}
          onPick={open}
          onClose={() => heading.current?.focus()}
        >
          <FamilySelect prompts={prompts} value={family} onChange={filter} />
        </PromptSearch>
        <IconButton icon="left" label="Previous prompt" keys="[" off={!previous} onClick={() => open(previous)} />
        <span className="counter">
          {index < 0 ? "–" : count(index + 1)} of {count(matches.length)}
        </span>
        <IconButton icon="right" label="Next prompt" keys="]" off={!next} onClick={() => open(next)} />
      </div>
    </div>
  );
}
