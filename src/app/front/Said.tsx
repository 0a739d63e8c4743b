import { createElement, Fragment } from "react";
import type { Marked, Phrase } from "./phrase.ts";

function drawMarked({ tone, text }: Marked, onFollow?: () => void) {
  if (tone === "quoted")
    return (
      <q>
        <bdi>{text}</bdi>
      </q>
    );
  if (tone === "link")
    return (
      <button type="button" className="link" onClick={onFollow}>
        {text}
      </button>
    );
  return <b className={tone}>{text}</b>;
}

/** `onFollow` answers the phrase's link, if it has one. */
export function Said({ phrase, onFollow }: { phrase: Phrase; onFollow?(): void }) {
  const parts = phrase.map((part) => (typeof part === "string" ? part : drawMarked(part, onFollow)));
  return createElement(Fragment, null, ...parts);
}
