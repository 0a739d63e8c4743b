import { groups } from "d3";
import { useState } from "react";
import type { TraceSummary } from "../../metrics/summary.ts";
import type { Ranking } from "../../study/rankings.ts";
import { foldName } from "../../study/rater-file.ts";
import type { Rating } from "../../study/ratings.ts";
import { plural } from "../../util/format.ts";
import { isCastBy, isHuman, newRater, removeBallots, renameRater, useBallots } from "../studies/browser-ballots.ts";
import { useOwnRatings } from "../studies/rater-files.ts";
import { Notice } from "../ui/Notice.tsx";

interface RatersProps {
  own: Ranking[];
  rankings: Ranking[];
  summaries: TraceSummary[];
}

/** Who is rating, and the other raters whose ballots and ratings this browser holds. */
export function Raters({ own, rankings, summaries }: RatersProps) {
  const scored = groups(useOwnRatings(summaries), (row) => row.panel);
  const name = useBallots((state) => state.rater);
  const [refused, setRefused] = useState<string>();
  const others = groups(
    own.filter((row) => !isCastBy(name)(row)),
    (row) => `${row.rater} (${row.panel})`,
  );

  function rename(input: HTMLInputElement): void {
    const wanted = input.value.trim().normalize() || name;
    const namesake = [...useBallots.getState().rows, ...rankings].find(
      (row) => isHuman(row) && row.rater !== name && foldName(row.rater) === foldName(wanted),
    );
    const taken = wanted === name ? undefined : namesake?.rater;
    setRefused(taken);
    if (taken) input.value = name;
    else renameRater(wanted);
  }
  function goOnAs(rater: string): void {
    setRefused(undefined);
    useBallots.setState({ rater });
  }
  function remove(label: string, gone: Ranking[]): void {
    if (!confirm(`Remove the ballots of ${label} from this browser?`)) return;
    removeBallots(gone, summaries);
  }
  function removeRatings(panel: string, gone: Rating[]): void {
    if (!confirm(`Remove the ratings of panel ${panel} from this browser?`)) return;
    const removed = new Set(gone);
    useBallots.setState(({ ratings }) => ({ ratings: ratings.filter((row) => !removed.has(row)) }));
  }

  return (
    <>
      <label>
        Your name{" "}
        <input
          key={name}
          defaultValue={name}
          maxLength={60}
          onBlur={({ target }) => rename(target)}
          onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
        />
      </label>
      <button type="button" popoverTarget="raters">
        Raters
      </button>
      <aside id="raters" className="card" popover="auto" aria-label="Raters">
        <p>Changing your name keeps your ballots. For another person at this browser, start a new rater.</p>
        <button type="button" popoverTarget="raters" onClick={newRater}>
          New rater
        </button>
        {others.map(([label, rows]) => (
          <p key={label}>
            {label}: {plural(new Set(rows.map((row) => row.prompt_id)).size, "prompt")}.{" "}
            {isHuman(rows[0]) && (
              <button type="button" className="link" onClick={() => goOnAs(rows[0].rater)}>
                Go on as this rater
              </button>
            )}{" "}
            <button type="button" className="link" onClick={() => remove(label, rows)}>
              Remove
            </button>
          </p>
        ))}
        {scored.map(([panel, rows]) => (
          <p key={panel}>
            Panel {panel}: {plural(rows.length, "imported rating")}.{" "}
            <button type="button" className="link" onClick={() => removeRatings(panel, rows)}>
              Remove
            </button>
          </p>
        ))}
      </aside>
      {refused && (
        <Notice inline title={`Another rater is called “${refused}” already, so your name stays.`}>
          <button type="button" onClick={() => goOnAs(refused)}>
            That is me: go on as {refused}
          </button>
        </Notice>
      )}
    </>
  );
}
