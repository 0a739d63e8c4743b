import { useQueries } from "@tanstack/react-query";
import { group } from "d3";
import { useMemo, useState } from "react";
import { buildPacket, canBeRanked, type Packet, unblind } from "../../judge/packet.ts";
import type { TraceSummary } from "../../metrics/summary.ts";
import type { Ranking } from "../../study/rankings.ts";
import type { Study } from "../../study/reader.ts";
import { tracesQuery } from "../queries.ts";
import { HUMAN_PANEL, useBallots } from "../studies/browser-ballots.ts";
import { usePrefetchTraces } from "../studies/prefetch.ts";

/** One person's way through the prompts. `own` is this browser's part of `rankings`. */
export function useSession(study: Study, summaries: TraceSummary[], rankings: Ranking[], own: Ranking[]) {
  const { temperatures } = study.manifest;
  const name = useBallots((state) => state.rater);
  const rater = useMemo(() => ({ panel: HUMAN_PANEL, rater: name, seed: 0 }), [name]);
  const isMine = (row: Ranking) => row.panel === HUMAN_PANEL && row.rater === name;
  const prompts = useMemo(() => {
    const traces = group(
      summaries.filter((summary) => summary.primary),
      (summary) => summary.prompt_id,
    );
    return study.manifest.prompts.filter(({ id }) => canBeRanked(traces.get(id)?.length ?? 0, temperatures));
  }, [study, summaries, temperatures]);
  // A partial ballot that was imported is asked for again. One in the study's own file cannot be replaced from here.
  const mine = group(rankings.filter(isMine), (row) => row.prompt_id);
  const isOpen = ({ id }: { id: string }) => {
    const rows = mine.get(id) ?? [];
    return rows.length < temperatures.length && rows.every((row) => own.includes(row));
  };

  // The search for an open prompt starts here, and goes round.
  const [from, setFrom] = useState(0);
  /** Every ballot that was undone, so that its ranks are there when its prompt comes again. */
  const [undone, setUndone] = useState<Ranking[]>([]);
  const open = [...prompts.slice(from), ...prompts.slice(0, from)].filter(isOpen);
  const [prompt, next] = open;

  const [traces] = useQueries({ queries: open.slice(0, 1).map((entry) => tracesQuery(study, entry)) });
  const packet = useMemo(
    () => traces?.data && buildPacket(prompt, traces.data, temperatures, rater),
    [prompt, traces?.data, temperatures, rater],
  );
  usePrefetchTraces(study, next);

  /** Puts `added` in place of this rater's ballot on a prompt, and returns the old one. */
  function replace(promptId: string, added: Ranking[]): Ranking[] {
    const old = own.filter((row) => isMine(row) && row.prompt_id === promptId);
    useBallots.setState(({ rows }) => ({ rows: [...rows.filter((row) => !old.includes(row)), ...added] }));
    return old;
  }
  const last = own.findLast(isMine);
  function undo(promptId: string): void {
    setUndone([...replace(promptId, []), ...undone]);
    const index = prompts.findIndex(({ id }) => id === promptId);
    setFrom(Math.max(0, index));
  }

  return {
    total: prompts.length,
    done: prompts.length - open.length,
    /** The query of the prompt to rank, while there is one. */
    traces,
    packet,
    undone: undone.filter(isMine),
    cast: (shown: Packet, ranks: Record<string, number>) => replace(shown.promptId, unblind(shown, ranks, rater)),
    undo: last && (() => undo(last.prompt_id)),
    skip: next && (() => setFrom(prompts.indexOf(prompt) + 1)),
  };
}
