import "./bucket.css";
import { range } from "d3";
import type { Reading } from "../metrics/inspection.ts";
import { percent, percentWithout, plural } from "../util/format.ts";
import { ChartFrame } from "./ChartFrame.tsx";
import type { Size } from "./use-size.ts";

const BELOW = 112;
const ABOVE = 34;
/** The flame is at its tallest here. */
const HOTTEST = 3;

/** The plausible set as a bucket over a flame. The two vessels are equally wide, so their levels are q's two shares. */
export function Bucket({ reading }: { reading: Reading }) {
  const { leakage, outsideP, temperature, width: setSize, tokens } = reading;
  const description = `At T = ${temperature}, ${percentWithout(leakage)} of q stays in the plausible set, and ${percent(leakage)} has spilt.`;

  function draw({ width, height }: Size) {
    const wide = Math.min(210, width * 0.36);
    const [left, right] = [width / 2 - wide - width * 0.07, width / 2 + width * 0.07];
    const floor = height - BELOW;
    const level = (share: number) => floor - share * (floor - ABOVE - 8);
    const walls = (x: number) => `M${x} ${ABOVE}V${floor}h${wide}V${ABOVE}`;
    const water = (x: number, share: number) => ({ x, width: wide, y: level(share), height: floor - level(share) });
    const flame = 6 + (40 * Math.min(temperature, HOTTEST)) / HOTTEST;
    const spill = Math.max(0, leakage - outsideP);
    const vessel = (x: number, inQ: number, inP: number, fill: string, ink: string, name: string, size: string) => (
      <>
        <rect {...water(x, inQ)} className={fill} />
        <line className="believed" x1={x} x2={x + wide} y1={level(inP)} y2={level(inP)} />
        <path className="walls" d={walls(x)} />
        <text className={`share ${ink}`} x={x + wide / 2} y={height - 40}>
          {percent(inQ)}
        </text>
        <text className="strong" x={x + wide / 2} y={height - 22}>
          {name}
        </text>
        <text className="faint" x={x + wide / 2} y={height - 5}>
          {size}
        </text>
      </>
    );
    return (
      <>
        {spill > 0.002 && (
          <path
            className="stream"
            strokeWidth={3 + 14 * spill}
            strokeDasharray={`0 ${9 + 16 * spill}`}
            d={`M${left + wide - 26} ${level(1 - leakage)}C${left + wide - 26} ${-ABOVE} ${right + 30} ${-ABOVE} ${right + 30} ${level(leakage)}`}
          />
        )}
        {vessel(left, 1 - leakage, 1 - outsideP, "fill-q", "ink-q", "the plausible set", plural(setSize, "token"))}
        {vessel(right, leakage, outsideP, "fill-leak", "ink-leak", "the leak", plural(tokens - setSize, "token"))}
        {range(-2, 3).map((i) => {
          const tall = flame * (1 - Math.abs(i) * 0.14);
          return (
            <path
              key={i}
              className="flame"
              transform={`translate(${left + wide / 2 + (i * wide) / 7} ${floor + 4 + flame})`}
              d={`M0 0C${-tall / 2.2} 0 ${-tall / 4} ${-tall * 0.6} 0 ${-tall}C${tall / 4} ${-tall * 0.6} ${tall / 2.2} 0 0 0Z`}
            />
          );
        })}
      </>
    );
  }
  return (
    <ChartFrame name="bucket" title="The bucket" note="blue lines: the levels in p" description={description}>
      {draw}
    </ChartFrame>
  );
}
