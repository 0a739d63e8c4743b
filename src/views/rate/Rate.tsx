import "./rate.css";
import { group } from "d3";
import { useEffect, useMemo, useState } from "react";
import { messageOf } from "../../core/errors.ts";
import { count, plural } from "../../core/format.ts";
import { type Packet, packetOf, unblind } from "../../judge/packet.ts";
import { RUBRIC } from "../../judge/rubric.ts";
import { useBallots, useOwnRankings, useRankings, useStorageFault } from "../../state/ballots.ts";
import { prefetchPrompt, tracesOf } from "../../state/study.ts";
import { useSummaries } from "../../state/summaries.ts";
import type { Ranking } from "../../study/rankings.ts";
import type { Study } from "../../study/reader.ts";
import type { TraceSummary, Variant } from "../../study/summary.ts";
import { useKeys } from "../reading/use-token-keys.ts";
import { Notice } from "../shell/Notice.tsx";
import { Retry, WithStudy } from "../shell/WithStudy.tsx";
import { Ballot } from "./Ballot.tsx";
import { BallotFiles } from "./BallotFiles.tsx";

const PANEL = "human";
const HEAD: Variant = { scope: "head" };

function Session({ study, summaries, rankings }: { study: Study; summaries: TraceSummary[]; rankings: Ranking[] }) {
  const { temperatures } = study.manifest;
  const name = useBallots((state) => state.rater);
  const fault = useStorageFault((state) => state.fault);
  const own = useOwnRankings(summaries);
  const isMine = (row: Ranking) => row.panel === PANEL && row.rater === name;
  const prompts = useMemo(() => {
    const traces = group(
      summaries.filter((summary) => summary.primary),
      (summary) => summary.prompt_id,
    );
    return study.manifest.prompts.filter(({ id }) => traces.get(id)?.length === Math.max(2, temperatures.length));
  }, [study, summaries, temperatures]);
  const ranked = new Set(rankings.filter(isMine).map((row) => row.prompt_id));

  // The search for a prompt that is not ranked starts here, and goes round.
  const [from, setFrom] = useState(0);
  const [undone, setUndone] = useState<Ranking[]>([]);
  const [prompt, next] = [...prompts.slice(from), ...prompts.slice(0, from)].filter(({ id }) => !ranked.has(id));
  const [loaded, setLoaded] = useState<{ id: string; name: string; packet?: Packet; error?: string }>();
  useEffect(() => {
    if (!prompt) return;
    let wanted = true;
    const show = (result: { packet?: Packet; error?: string }) =>
      wanted && setLoaded({ id: prompt.id, name, ...result });
    tracesOf(study, prompt).then(
      (traces) => show({ packet: packetOf(prompt, traces, temperatures, { panel: PANEL, rater: name, seed: 0 }) }),
      (error) => show({ error: messageOf(error) }),
    );
    if (next) prefetchPrompt(study, next);
    return () => {
      wanted = false;
    };
  }, [study, prompt, next, temperatures, name]);
  const { packet, error } = (loaded?.id === prompt?.id && loaded?.name === name && loaded) || {};

  const last = own.findLast(isMine);
  const skip = () => setFrom(prompts.indexOf(prompt) + 1);
  function undo(): void {
    if (!last) return;
    const ballot = own.filter((row) => isMine(row) && row.prompt_id === last.prompt_id);
    useBallots.setState(({ rows }) => ({ rows: rows.filter((row) => !ballot.includes(row)) }));
    setUndone(ballot);
    setFrom(
      Math.max(
        0,
        prompts.findIndex(({ id }) => id === last.prompt_id),
      ),
    );
  }
  function cast(shown: Packet, ranks: Record<string, number>): void {
    useBallots.setState(({ rows }) => ({
      rows: [...rows, ...unblind(shown, ranks, { panel: PANEL, rater: name, seed: 0 })],
    }));
    setUndone([]);
  }
  useKeys({ u: undo, s: skip });

  const buttons = (
    <>
      <button type="button" disabled={!last} onClick={undo}>
        Undo <kbd>U</kbd>
      </button>
      <button type="button" disabled={!next} onClick={skip}>
        Skip <kbd>S</kbd>
      </button>
    </>
  );
  return (
    <div className="rate">
      <div className="rate-bar">
        <p>
          <progress aria-label="Prompts ranked" value={ranked.size} max={prompts.length} /> {count(ranked.size)} of{" "}
          {count(prompts.length)} ranked
          {own.length > 0 && <a href="#/figures?figure=figure-1">See them in Figures</a>}
        </p>
        <label>
          Your name{" "}
          <input
            key={name}
            defaultValue={name}
            maxLength={60}
            onBlur={({ target }) => useBallots.setState({ rater: target.value.trim() || name })}
            onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
          />
        </label>
        <BallotFiles own={own} rankings={rankings} summaries={summaries} />
      </div>
      {fault && (
        <Notice inline title="This browser is not storing your ballots. Export them before you leave." detail={fault} />
      )}
      <details open={ranked.size === 0}>
        <summary>How to rank</summary>
        <p className="rubric">{RUBRIC.join(" ")}</p>
      </details>
      {packet && (
        <Ballot key={packet.id} packet={packet} start={undone} onCast={(ranks) => cast(packet, ranks)}>
          {buttons}
        </Ballot>
      )}
      {error && (
        <Notice title="This prompt could not be loaded" detail={error}>
          <Retry /> {buttons}
        </Notice>
      )}
      {!prompt && (
        <Notice
          title={
            prompts.length ? `You have ranked all ${plural(prompts.length, "prompt")}` : "There is nothing to rank"
          }
          detail={prompts.length ? undefined : "No prompt has two or more traces, one at each temperature."}
        >
          <a href="#/figures">Go to Figures</a> {buttons}
        </Notice>
      )}
    </div>
  );
}

function Page({ study }: { study: Study }) {
  const { summaries, error } = useSummaries(study, HEAD);
  const { rankings } = useRankings(study, summaries);
  if (error)
    return (
      <Notice title="The study could not be read" detail={error}>
        <Retry />
      </Notice>
    );
  if (!summaries || !rankings) return <output className="boot">Opening the study…</output>;
  return <Session study={study} summaries={summaries} rankings={rankings} />;
}

export function Rate() {
  return <WithStudy>{(study) => <Page study={study} />}</WithStudy>;
}
