import { useMemo } from "react";
import { chooseShownConditions } from "../../judge/shown-conditions.ts";
import type { TraceSummary } from "../../metrics/summary.ts";
import { distinctConditions, findNamed } from "../../trace/setups.ts";
import { useView } from "../navigation.ts";
import { splitConditions } from "../url.ts";

/** The study's conditions, and those to rank: the ones that the address names, or as many of them as can be shown. */
export function useConditions(summaries: TraceSummary[]) {
  const text = useView((view) => view.conditions);
  return useMemo(() => {
    const all = distinctConditions(summaries.map(({ condition }) => condition));
    const named = findNamed(all, splitConditions(text));
    return { all, conditions: chooseShownConditions(named.length > 0 ? named : all) };
  }, [summaries, text]);
}
