import { createElement, Fragment } from "react";
import type { Marked, Phrase } from "./phrase.ts";

const drawMarked = ({ tone, text }: Marked) =>
  tone === "quoted" ? (
    <q>
      <bdi>{text}</bdi>
    </q>
  ) : (
    <b className={tone}>{text}</b>
  );

export function Said({ phrase }: { phrase: Phrase }) {
  return createElement(Fragment, null, ...phrase.map((part) => (typeof part === "string" ? part : drawMarked(part))));
}
