import type { CSSProperties } from "react";
import { ALMOST_ONE, plainPercent } from "../../../util/format.ts";
import type { Example } from "./example.ts";
import { listScoreRows } from "./score-rows.ts";

const formatLogit = (value?: number) => value?.toFixed(2).replace("-", "−");
const formatWeight = (value: number) => (value < 0.0005 ? "<0.001" : value.toFixed(value < 100 ? 3 : 0));
const formatShare = (share: number) => plainPercent(Math.min(ALMOST_ONE, Math.max(Number.MIN_VALUE, share)));
const sized = (share: number) => ({ "--share": share }) as CSSProperties;

/** Softmax row by row, and its formula filled in for one row. With a `temperature` it gives q, and without one p. */
export function ScoreTable({ example, temperature }: { example: Example; temperature?: number }) {
  const { rows, total } = listScoreRows(example, temperature ?? 1);
  const isDivided = temperature !== undefined;
  const side = isDivided ? "q" : "p";
  const power = isDivided ? "z/T" : "z";
  // The first row's weight is always 1, which would show little.
  const worked = rows[1]?.logit === undefined ? rows[0] : rows[1];
  return (
    <>
      <table className={`scores side-${side}`}>
        <thead>
          <tr>
            <th scope="col">token</th>
            <th scope="col">logit z</th>
            {isDivided && <th scope="col">z/T</th>}
            <th scope="col">
              e<sup>{power}</sup>
            </th>
            <th scope="col">
              <b className={side}>{side}</b>
              {isDivided && (
                <>
                  , beside <b className="p">p</b>
                </>
              )}
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row, i) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a row is a rank, whose bar glides from token to token
            <tr key={i} className={row.logit === undefined ? "rest" : row === worked ? "worked" : undefined}>
              <th scope="row">
                <bdi>{row.label}</bdi>
              </th>
              <td>{formatLogit(row.logit)}</td>
              {isDivided && <td>{formatLogit(row.logit && row.logit / temperature)}</td>}
              <td>{formatWeight(row.weight)}</td>
              <td className="share">
                <div>
                  {formatShare(row.q)}
                  <div>
                    <i className={side} style={sized(row.q)} />
                    {isDivided && <i className="p thin" style={sized(row.p)} />}
                  </div>
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="formula">
        <span>
          <b className={side}>{side}</b>(<bdi>{worked.label}</bdi>)
        </span>
        =
        <span className="fraction">
          <span>
            e<sup>{power}</sup>
          </span>
          <span className="unseen">over</span>
          <span>
            sum of all e<sup>{power}</sup>
          </span>
        </span>
        =
        <span className="fraction">
          <span>{formatWeight(worked.weight)}</span>
          <span className="unseen">over</span>
          <span>{formatWeight(total)}</span>
        </span>
        =<b className={side}>{formatShare(worked.q)}</b>
      </p>
    </>
  );
}
