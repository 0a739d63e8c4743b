import { range, ticks } from "d3";
import type { CSSProperties } from "react";
import { isKnown } from "../../../math/aggregates.ts";
import { plural } from "../../../util/format.ts";
import type { Lifetimes } from "./lifetimes.ts";

/** Of more texts than this, an even spread is drawn. */
const MOST_BARS = 40;

/** A bar for each text, longest-lived first, so that the edge between the colours is the curve of their survival. */
export function LifetimeBars({ lifetimes: { texts, halfLife }, longest }: { lifetimes: Lifetimes; longest: number }) {
  const bars = Math.min(MOST_BARS, texts.length);
  const at = (position: number) => ({ "--share": position / longest }) as CSSProperties;
  return (
    <figure className="lifetimes">
      <figcaption>
        {bars < texts.length ? `An even spread of ${bars} texts, each a bar` : "Each bar is a text"}:{" "}
        <b className="p">holding together</b>, then <b className="leak">come apart</b>
      </figcaption>
      <div className="texts" aria-hidden="true">
        {range(bars).map((bar) => {
          const { length, apartAt } = texts[Math.floor(((bar + 0.5) * texts.length) / bars)];
          return (
            <div key={bar}>
              <i className="lost" style={at(isKnown(apartAt) ? length : 0)} />
              <i className="held" style={at(isKnown(apartAt) ? apartAt : length)} />
            </div>
          );
        })}
        {isKnown(halfLife) && (
          <span className={halfLife > longest / 2 ? "half late" : "half"} style={at(halfLife)}>
            <b>half-life: {plural(halfLife, "token")}</b>
          </span>
        )}
      </div>
      <div className="axis" aria-hidden="true">
        {ticks(0, longest, 3).map((tick) => (
          <span key={tick} style={at(tick)}>
            {tick === 0 ? "0 tokens" : tick}
          </span>
        ))}
      </div>
    </figure>
  );
}
