import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import type { Study } from "../../study/reader.ts";
import { shownTokenTexts } from "../../trace/text.ts";
import { errorMessage } from "../../util/errors.ts";
import { count } from "../../util/format.ts";
import { tracesQuery } from "../queries.ts";

/** A pointer that only passes over a text fetches nothing. */
const REST_MS = 70;
/** Tokens shown before and after the one that is pointed at. */
const [BEFORE, AFTER] = [12, 40];

export interface PointedToken {
  condition: string;
  prompt: string;
  trace: string;
  position: number;
  nats: number;
  /** Its address in Explore. */
  href: string;
}

/** The words around a token, from its prompt's traces. */
export function TokenReadout({ study, token }: { study: Study; token: PointedToken }) {
  const { condition, prompt: id, trace, position, nats, href } = token;
  const { prompts } = study.manifest;
  const prompt = useMemo(() => prompts.find((one) => one.id === id) ?? prompts[0], [prompts, id]);
  const [restedOn, setRestedOn] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(setRestedOn, REST_MS, id);
    return () => clearTimeout(timer);
  }, [id]);
  const { data: traces, error } = useQuery({ ...tracesQuery(study, prompt), enabled: restedOn === id });
  const texts = useMemo(() => {
    const found = traces?.find((one) => one.id === trace);
    return found && shownTokenTexts(found);
  }, [traces, trace]);
  const spell = (from: number, to: number) => texts?.slice(Math.max(0, from), to).join("");
  return (
    <>
      <p className="where">
        <b>
          {condition}, token {count(position + 1)}
        </b>
        <span>{nats.toFixed(1)} nats</span>
        <span dir="auto">{prompt.text ?? id}</span>
        <a href={href}>Open</a>
      </p>
      {texts ? (
        <p className="passage" dir="auto">
          {position > BEFORE && "…"}
          {spell(position - BEFORE, position)}
          <mark>{texts[position]?.replaceAll("\n", "↵") || "∅"}</mark>
          {spell(position + 1, position + 1 + AFTER)}
          {position + 1 + AFTER < texts.length && "…"}
        </p>
      ) : (
        <p className="lacks">{error ? `This text could not be loaded: ${errorMessage(error)}` : "Loading the text…"}</p>
      )}
    </>
  );
}
