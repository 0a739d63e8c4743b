import { Fragment, type KeyboardEvent, memo } from "react";
import type { Passage } from "./passages.ts";

/** How many follow the chosen word: more than its box can show. */
const WORDS_AHEAD = 200;
const KEY_STEPS: Record<string, number | undefined> = { ArrowLeft: -1, ArrowRight: 1 };

/** Brings a word into sight. The focus lets the box scroll, and the arrow keys go on from there. */
function reveal(word: HTMLElement | null): void {
  word?.parentElement?.focus({ preventScroll: true });
  word?.scrollIntoView({ block: "nearest" });
}

interface PassageTextProps {
  passage: Passage;
  /** The index of the word that the reader chose. Until then, the first is framed. */
  chosen?: number;
  onChoose(word: number): void;
}

export const PassageText = memo(({ passage: { trace, words, apartAt }, chosen, onChoose }: PassageTextProps) => {
  const framed = chosen ?? 0;
  const shown = words.slice(0, framed + WORDS_AHEAD);
  function walk(event: KeyboardEvent): void {
    const to = framed + (KEY_STEPS[event.key] ?? Number.NaN);
    if (!shown[to] || event.altKey || event.metaKey) return;
    event.preventDefault();
    onChoose(to);
  }
  return (
    <blockquote
      key={trace.id}
      className="passage"
      dir="auto"
      aria-label="The text. The left and right arrows choose a word."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys walk its words
      tabIndex={0}
      onKeyDown={walk}
    >
      {shown.map(({ text, position, isLongShot }, i) => {
        const ink = text.trim();
        const start = text.indexOf(ink);
        return (
          <Fragment key={position}>
            {text.slice(0, start)}
            {i === apartAt && <span className="apart" />}
            {/* biome-ignore lint/a11y: the box takes the keys */}
            <span
              className={isLongShot ? "word long-shot" : "word"}
              aria-current={i === framed || undefined}
              ref={i === chosen ? reveal : undefined}
              onClick={() => onChoose(i)}
            >
              {ink}
            </span>
            {text.slice(start + ink.length)}
          </Fragment>
        );
      })}
      {shown.length < words.length && "…"}
    </blockquote>
  );
});
