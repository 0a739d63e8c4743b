import "./scorecard.css";
import { groups } from "d3";
import { memo } from "react";
import { nameMembers } from "../../analysis/panels.ts";
import { type Scorecard, SHARED_RULES } from "../../analysis/scorecard.ts";
import { VERDICTS } from "../../analysis/verdicts.ts";
import { keepEquationsWhole } from "../../util/format.ts";
import { FigureLink } from "./FigureLink.tsx";

interface ScorecardCardProps {
  scorecard: Scorecard;
  lacks: string[];
}

/** Each claim of the paper beside what this study finds, under the sentence that sums them up. */
export const ScorecardCard = memo(({ scorecard: { summary, panel, claims }, lacks }: ScorecardCardProps) => {
  const tally = Object.entries(VERDICTS)
    .map(([verdict, name]) => ({ verdict, name, n: claims.filter((claim) => claim.verdict === verdict).length }))
    .filter(({ n }) => n > 0);
  return (
    <div className="scorecard computed">
      <h2>{keepEquationsWhole(summary)}</h2>
      <table>
        {groups(claims, ({ topic }) => topic).map(([topic, own], i) => (
          <tbody key={topic}>
            <tr className={i === 0 ? "topic first" : "topic"}>
              <th scope="col">{topic}</th>
              {["The paper", "This study", "Verdict"].map((label) => (
                <th key={label} scope="col">
                  <span>{label}</span>
                </th>
              ))}
            </tr>
            {own.map(({ id, says, note, reported, found, verdict, figure }) => (
              <tr key={id} className={verdict}>
                <th scope="row">
                  {keepEquationsWhole(says)} {note && <small>{keepEquationsWhole(note)}</small>}
                </th>
                <td className="reported">{reported}</td>
                <td className="found">{found}</td>
                <td>
                  <FigureLink to={figure} title="See the evidence">
                    <span className="verdict">{VERDICTS[verdict]}</span>
                  </FigureLink>
                </td>
              </tr>
            ))}
          </tbody>
        ))}
      </table>
      <ul className="tally" aria-label="Verdicts in all">
        {tally.map(({ verdict, name, n }) => (
          <li key={verdict} className={verdict}>
            {name} <b>{n}</b>
          </li>
        ))}
      </ul>
      <details>
        <summary>How each verdict is reached</summary>
        <p>
          {SHARED_RULES.join(" ")} {panel !== null && `The ranks here are by ${nameMembers(panel)}.`}
        </p>
        <dl>
          {claims.map(({ id, says, rule }) => (
            <div key={id}>
              <dt>{says}.</dt> <dd>{rule}</dd>
            </div>
          ))}
        </dl>
      </details>
      <p className="lacks">
        A token is a word or a piece of one. ρ is a rank correlation, where 1 is perfect agreement and 0 is none.{" "}
        {lacks.join(" ")}
      </p>
    </div>
  );
});
