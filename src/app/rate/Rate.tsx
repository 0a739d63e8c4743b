import "./rate.css";
import { RUBRIC } from "../../judge/rubric.ts";
import type { TraceSummary } from "../../metrics/summary.ts";
import type { Ranking } from "../../study/rankings.ts";
import type { Study } from "../../study/reader.ts";
import { count, plural } from "../../util/format.ts";
import { useSummaries } from "../figures/summaries.ts";
import { linkTo } from "../navigation.ts";
import { useKeys } from "../reading/use-token-keys.ts";
import { Retry, WithStudy } from "../studies/WithStudy.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Ballot } from "./Ballot.tsx";
import { BallotFiles } from "./BallotFiles.tsx";
import { useOwnRankings, useRankings, useStorageFault } from "./ballots.ts";
import { Raters } from "./Raters.tsx";
import { useSession } from "./use-session.ts";

function Session({ study, summaries, rankings }: { study: Study; summaries: TraceSummary[]; rankings: Ranking[] }) {
  const fault = useStorageFault((state) => state.fault);
  const own = useOwnRankings(summaries);
  const { total, done, packet, error, undone, cast, undo, skip } = useSession(study, summaries, rankings, own);
  useKeys({ u: undo, s: skip }, { repeat: false });

  const buttons = (
    <>
      <button type="button" disabled={!undo} onClick={undo}>
        Undo <kbd>U</kbd>
      </button>
      <button type="button" disabled={!skip} onClick={skip}>
        Skip <kbd>S</kbd>
      </button>
    </>
  );
  return (
    <div className="rate">
      <div className="rate-bar">
        <p>
          <progress aria-label="Prompts ranked" value={done} max={total} /> {count(done)} of {count(total)} ranked
          {own.length > 0 && <a href={linkTo("figures", { figure: "figure-1" })}>See them in Figures</a>}
        </p>
        <Raters own={own} rankings={rankings} />
        <BallotFiles own={own} rankings={rankings} summaries={summaries} />
      </div>
      {fault && (
        <Notice inline title="This browser is not storing your ballots. Export them before you leave." detail={fault} />
      )}
      <details open={done === 0}>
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
      {done === total && (
        <Notice
          title={total ? `You have ranked all ${plural(total, "prompt")}` : "There is nothing to rank"}
          detail={total ? undefined : "No prompt has two or more traces, one at each temperature."}
        >
          <a href={linkTo("figures")}>Go to Figures</a> {buttons}
        </Notice>
      )}
    </div>
  );
}

function Page({ study }: { study: Study }) {
  const { summaries, error } = useSummaries(study, { scope: "head" });
  const { rankings, error: rankingsError } = useRankings(study, summaries);
  if (error)
    return (
      <Notice title="The study could not be read" detail={error}>
        <Retry />
      </Notice>
    );
  if (!summaries || !rankings) return <output className="boot">Opening the study…</output>;
  return (
    <>
      {rankingsError && <Notice inline title="The study’s own rankings could not be read." detail={rankingsError} />}
      <Session study={study} summaries={summaries} rankings={rankings} />
    </>
  );
}

export default function Rate() {
  return <WithStudy>{(study) => <Page study={study} />}</WithStudy>;
}
