import "./rate.css";
import { useQuery } from "@tanstack/react-query";
import { RUBRIC } from "../../judge/rubric.ts";
import { MOST_SHOWN } from "../../judge/shown-conditions.ts";
import type { Ranking } from "../../study/rankings.ts";
import type { Study } from "../../study/reader.ts";
import { shortId } from "../../trace/setups.ts";
import { count, plural } from "../../util/format.ts";
import { linkTo } from "../navigation.ts";
import { useStorageFault } from "../studies/browser-ballots.ts";
import { ConditionPicker } from "../studies/ConditionPicker.tsx";
import { useRankings } from "../studies/rater-files.ts";
import { SetAside } from "../studies/SetAside.tsx";
import { summariesQuery } from "../studies/summaries.ts";
import { WithStudy } from "../studies/WithStudy.tsx";
import { Failure, Loaded, Loading } from "../ui/Loading.tsx";
import { Notice } from "../ui/Notice.tsx";
import { useKeys } from "../ui/use-keys.ts";
import { joinConditions } from "../url.ts";
import { Ballot } from "./Ballot.tsx";
import { BallotFiles } from "./BallotFiles.tsx";
import { Raters } from "./Raters.tsx";
import { useConditions } from "./use-conditions.ts";
import { type SessionInput, useSession } from "./use-session.ts";

function Session({
  study,
  summaries,
  rankings,
  own,
  stored,
}: Omit<SessionInput, "conditions"> & { stored: Ranking[] }) {
  const { all, conditions } = useConditions(summaries);
  const fault = useStorageFault((state) => state.fault);
  const { total, done, lacking, traces, packet, undone, cast, undo, skip } = useSession({
    study,
    summaries,
    conditions,
    rankings,
    own,
  });
  const isSubset = conditions.length < all.length;
  const compared = isSubset ? joinConditions(conditions.map((one) => shortId(one, all))) : undefined;
  useKeys({ u: undo, U: undo, s: skip, S: skip }, { repeat: false });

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
      <div className="fields rate-bar">
        <p>
          <progress aria-label="Prompts ranked" value={done} max={total} /> {count(done)} of {count(total)} ranked
          {own.length > 0 && (
            <a href={linkTo("figures", { figure: "figure-1", conditions: compared })}>See them in Figures</a>
          )}
        </p>
        {(isSubset || all.length >= MOST_SHOWN) && (
          <ConditionPicker
            all={all}
            compared={conditions.map(({ id }) => id)}
            most={MOST_SHOWN}
            title="Conditions to rank"
            note={`Pick from 2 to ${MOST_SHOWN}. Their texts come in a random order.`}
          />
        )}
        <Raters own={own} rankings={rankings} summaries={summaries} />
        <BallotFiles own={own} stored={stored} summaries={summaries} />
      </div>
      {fault && (
        <Notice inline title="This browser is not storing your ballots. Export them before you leave." detail={fault} />
      )}
      {total > 0 && lacking > 0 && (
        <p className="left-out">Left out: {plural(lacking, "prompt")} with no trace under one of the conditions.</p>
      )}
      <details open={done === 0}>
        <summary>How to rank</summary>
        <p className="rubric">{RUBRIC.join(" ")}</p>
      </details>
      {traces && (
        <Loaded query={traces} what="this prompt" otherwise={buttons}>
          {() =>
            packet && (
              <Ballot key={packet.id} packet={packet} start={undone} onCast={(ranks) => cast(packet, ranks)}>
                {buttons}
              </Ballot>
            )
          }
        </Loaded>
      )}
      {done === total && (
        <Notice
          title={total ? "You have ranked every prompt" : "There is nothing to rank"}
          detail={total ? undefined : "A ranking needs two conditions or more, and a prompt with a trace under each."}
        >
          <a href={linkTo("figures", { conditions: compared })}>Go to Figures</a> {buttons}
        </Notice>
      )}
    </div>
  );
}

function Page({ study }: { study: Study }) {
  const { data: summaries, error } = useQuery(summariesQuery(study, { scope: "head" }));
  const { rankings, own, stored, error: rankingsError } = useRankings(study, summaries);
  if (error) return <Failure title="Could not load the study" error={error} />;
  if (!summaries || !rankings) return <Loading what="the study" />;
  return (
    <>
      <Failure inline title="The study’s own rankings could not be read." error={rankingsError} />
      <SetAside study={study} />
      <Session {...{ study, summaries, rankings, own, stored }} />
    </>
  );
}

export default function Rate() {
  return <WithStudy>{(study) => <Page study={study} />}</WithStudy>;
}
