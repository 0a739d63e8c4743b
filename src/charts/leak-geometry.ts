import type { BandEdge, BandEdges } from "./leak-bands.ts";
import type { Size } from "./use-size.ts";

/** The room for words above the p bar, and below the q bar. */
export const ABOVE = 20;
export const BELOW = 40;
/** The p bar and the q bar. */
export const SIDES = [0, 1] as const;

export type LeakGeometry = ReturnType<typeof layOutLeak>;

/** The picture's pixels: the two bars, and the curves that carry a cut from one to the other. */
export function layOutLeak({ width, height }: Size) {
  // A low picture has thinner bars, which leaves the room to the bands between them.
  const barHeight = height < 180 ? 17 : 24;
  const [top, bottom] = [ABOVE + barHeight, height - BELOW - barHeight];
  const middle = (top + bottom) / 2;
  const x = (share: number) => Math.round(share * width * 100) / 100;
  const down = ([p, q]: BandEdge) => `${x(p)} ${top}C${x(p)} ${middle} ${x(q)} ${middle} ${x(q)} ${bottom}`;
  const up = ([p, q]: BandEdge) => `${x(q)} ${bottom}C${x(q)} ${middle} ${x(p)} ${middle} ${x(p)} ${top}`;
  return {
    top,
    bottom,
    x,
    /** Where a cut's curve is at the height `y`. */
    xAt([p, q]: BandEdge, y: number): number {
      // The curve is a cubic in t both ways. Its height is nearly linear, so a few corrections find t.
      const down = Math.max(0, Math.min(1, (y - top) / (bottom - top)));
      let t = down;
      for (let i = 0; i < 5; i++) t -= t * (1.5 - t * (1.5 - t)) - down;
      return x(p + (q - p) * t * t * (3 - 2 * t));
    },
    /** Between the bars. */
    ribbon: (left: BandEdge, right: BandEdge) => `M${down(left)}L${up(right)}Z`,
    /** Through the bars too, and `reach` pixels beyond them. */
    line: (cut: BandEdge, reach = 0) => `M${x(cut[0])} ${ABOVE - reach}L${down(cut)}v${barHeight + reach}`,
    outline: (left: BandEdge, right: BandEdge) =>
      `M${x(left[0])} ${ABOVE}L${down(left)}v${barHeight}H${x(right[1])}L${up(right)}v${-barHeight}Z`,
    bar: (side: 0 | 1, left: BandEdge, right: BandEdge) => ({
      x: x(left[side]),
      y: side ? bottom : ABOVE,
      width: Math.max(0, x(right[side]) - x(left[side])),
      height: barHeight,
    }),
    /** A band's width on the bar where it is wider. */
    widest: ({ left, right }: BandEdges) => width * Math.max(right[0] - left[0], right[1] - left[1]),
  };
}
