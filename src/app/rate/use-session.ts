import { useQueries } from "@tanstack/react-query";
import { group, sort } from "d3";
import { useMemo, useState } from "react";
import { isRanked, listLineups, nameBallot } from "../../judge/lineup.ts";
import { buildPacket, type Packet, unblind } from "../../judge/packet.ts";
import type { TraceSummary } from "../../metrics/summary.ts";
import { groupBallots, type Ranking } from "../../study/rankings.ts";
import type { Study } from "../../study/reader.ts";
import type { Condition } from "../../trace/condition.ts";
import { tracesQuery } from "../queries.ts";
import { HUMAN_PANEL, isCastBy, removeBallots, useBallots } from "../studies/browser-ballots.ts";
import { usePrefetchTraces } from "../studies/prefetch.ts";

/** A ballot shows only texts, and these columns are most of a prompt's file. */
const UNSHOWN = { ids: true, tail: true };

export interface SessionInput {
  study: Study;
  summaries: TraceSummary[];
  /** Those to rank. */
  conditions: Condition[];
  rankings: Ranking[];
  /** This browser's part of `rankings`. */
  own: Ranking[];
}

/** Every lineup with its prompt. All prompts come once before any comes again with further samples. */
function listTurns(study: Study, summaries: TraceSummary[], conditions: Condition[]) {
  const samples = sort(summaries, ({ sample }) => sample).flatMap(({ prompt_id, trace_id, condition }) =>
    condition ? { prompt_id, trace_id, condition: condition.id } : [],
  );
  const byPrompt = group(samples, ({ prompt_id }) => prompt_id);
  const ids = conditions.map(({ id }) => id);
  const turns = study.manifest.prompts.flatMap((prompt) =>
    listLineups(prompt.id, byPrompt.get(prompt.id) ?? [], ids).map((lineup) => ({ prompt, lineup })),
  );
  return sort(turns, ({ lineup }) => lineup.round);
}

/** One person's way through the prompts. */
export function useSession({ study, summaries, conditions, rankings, own }: SessionInput) {
  const name = useBallots((state) => state.rater);
  const rater = useMemo(() => ({ panel: HUMAN_PANEL, rater: name, seed: 0 }), [name]);
  const isMine = isCastBy(name);
  const turns = useMemo(() => listTurns(study, summaries, conditions), [study, summaries, conditions]);
  const mine = group(rankings.filter(isMine), (row) => row.prompt_id);
  const myRows = (promptId: string) => mine.get(promptId) ?? [];

  // The search for an open turn starts here, and goes round.
  const [from, setFrom] = useState(0);
  /** Every ballot that was undone, newest first, so that its ranks are there when its turn comes again. */
  const [undone, setUndone] = useState<Ranking[][]>([]);
  const open = [...turns.slice(from), ...turns.slice(0, from)].filter(
    ({ prompt, lineup }) => !isRanked(lineup, myRows(prompt.id)),
  );
  const [turn, next] = open;

  const [traces] = useQueries({ queries: open.slice(0, 1).map(({ prompt }) => tracesQuery(study, prompt, UNSHOWN)) });
  const packet = useMemo(
    () => traces?.data && buildPacket(turn.prompt, traces.data, turn.lineup, rater),
    [turn, traces?.data, rater],
  );
  usePrefetchTraces(study, next?.prompt, { without: UNSHOWN });

  function cast(shown: Packet, ranks: Record<string, number>): void {
    const { lineup } = shown;
    const added = unblind(shown, ranks, rater, nameBallot(lineup, myRows(lineup.promptId)));
    useBallots.setState(({ rows }) => ({ rows: [...rows, ...added] }));
  }
  /** The turn that a ballot answers, or −1 for one on other conditions. */
  const findTurn = (ballot: Ranking[]) =>
    ballot.length === conditions.length
      ? turns.findIndex(({ prompt, lineup }) => prompt.id === ballot[0].prompt_id && isRanked(lineup, ballot))
      : -1;
  const last = groupBallots(own.filter(isMine)).findLast((ballot) => findTurn(ballot) >= 0);
  function undo(ballot: Ranking[]): void {
    removeBallots(ballot, summaries);
    setUndone([ballot, ...undone]);
    setFrom(findTurn(ballot));
  }

  return {
    total: turns.length,
    done: turns.length - open.length,
    /** The prompts that have no trace under one of the conditions. */
    lacking: study.manifest.prompts.length - turns.filter(({ lineup }) => lineup.round === 0).length,
    /** The query of the prompt to rank, while there is one. */
    traces,
    packet,
    undone: undone.find((ballot) => turn && isMine(ballot[0]) && isRanked(turn.lineup, ballot)) ?? [],
    cast,
    undo: last && (() => undo(last)),
    skip: next && (() => setFrom(turns.indexOf(turn) + 1)),
  };
}
