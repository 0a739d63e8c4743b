import { timer } from "d3";
import { useEffect, useMemo, useState } from "react";
import type { Reading } from "../metrics/inspection.ts";
import { count, percent } from "../util/format.ts";
import { findBandEdge } from "./leak-bands.ts";
import { prefersStillness } from "./use-glide.ts";

/** Uniform numbers in [0, 1). Each is a place on the q bar, and so a draw from q at any temperature. */
export type Rainfall = number[];

const SHOWER_MS = 2200;
const FALL_MS = 700;
const DOT_PX = 3;
const PITCH_PX = 4;

const isOutside = (share: number, { leakage }: Reading) => share >= 1 - leakage;

export function rainReport(rain: Rainfall, reading: Reading): string {
  const outside = rain.filter((share) => isOutside(share, reading)).length;
  return `${count(outside)} of ${count(rain.length)} draws fell outside (expected: ${percent(reading.leakage)})`;
}

interface RainProps {
  rain: Rainfall;
  reading: Reading;
  width: number;
  /** The lower edge of the p bar, and the upper edge of the q bar. */
  top: number;
  bottom: number;
}

/** Each draw leaves its token's place in p, follows the band down, and piles up on its place in q. */
export function Rain({ rain, reading, width, top, bottom }: RainProps) {
  const [clock, setClock] = useState({ rain, elapsed: 0 });
  useEffect(() => {
    if (prefersStillness()) return setClock({ rain, elapsed: Number.POSITIVE_INFINITY });
    const ticker = timer((elapsed) => {
      setClock({ rain, elapsed });
      if (elapsed > SHOWER_MS + FALL_MS) ticker.stop();
    });
    return () => ticker.stop();
  }, [rain]);

  const drops = useMemo(() => {
    const piles: number[] = [];
    return rain.map((share) => {
      const rank = Math.max(1, reading.kernel.q.width(share));
      const [before, after] = [findBandEdge(reading, rank - 1), findBandEdge(reading, rank)];
      const within = Math.max(0, Math.min(1, (share - before[1]) / (after[1] - before[1]) || 0));
      const pile = Math.floor((share * width) / PITCH_PX);
      piles[pile] = (piles[pile] ?? 0) + 1;
      return {
        from: width * (before[0] + within * (after[0] - before[0])),
        to: (pile + 0.5) * PITCH_PX,
        height: piles[pile],
        outside: isOutside(share, reading),
      };
    });
  }, [rain, reading, width]);

  const elapsed = clock.rain === rain ? clock.elapsed : 0;
  const rise = Math.min(PITCH_PX, (0.6 * (bottom - top)) / Math.max(...drops.map((drop) => drop.height)));
  const paths = ["", ""];
  drops.forEach(({ from, to, height, outside }, i) => {
    const t = Math.min(1, (elapsed - (i / drops.length) * SHOWER_MS) / FALL_MS);
    if (t <= 0) return;
    const x = from + (to - from) * t * t * (3 - 2 * t);
    const y = top + (bottom - (height - 0.4) * rise - top) * t;
    paths[Number(outside)] += `M${x.toFixed(1)} ${y.toFixed(1)}h0`;
  });
  return (
    <g strokeWidth={DOT_PX}>
      <path className="rain" d={paths[0]} />
      <path className="rain outside" d={paths[1]} />
    </g>
  );
}
