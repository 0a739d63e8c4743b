// What tells the leak's bands apart: the lines between them, and their names.
import { groups } from "d3";
import { textWidth } from "./labels.ts";
import type { Band, BandEdges } from "./leak-bands.ts";
import { type LeakGeometry, SIDES } from "./leak-geometry.ts";

/** A line fades with a band that is narrower than this, so that many thin ones do not wash the colour out. */
const FADE_PX = 12;
/** Lines of one shade share a path, since each element costs the browser a style at every frame. */
const SHADES = 6;

interface SeamsProps {
  geometry: LeakGeometry;
  bands: Band[];
  /** Past this rank, the lines leave the bars whole. */
  farStart: number;
}

/** The line at the right of each band. */
export function Seams({ geometry: { widest, ribbon, line }, bands, farStart }: SeamsProps) {
  const findOpacity = (band: Band) => Math.round(SHADES * Math.min(1, widest(band) / FADE_PX)) / SHADES;
  const drawSeam = ({ last, right }: Band) => (last > farStart ? ribbon(right, right) : line(right));
  return groups(bands, findOpacity).map(
    ([opacity, own]) =>
      opacity > 0 && <path key={opacity} className="seam" d={own.map(drawSeam).join("")} strokeOpacity={opacity} />,
  );
}

interface BarLabelsProps {
  geometry: LeakGeometry;
  band: BandEdges;
  zone: string;
  labels: string[];
}

/** The first of `labels` that fits, on each bar. */
export function BarLabels({ geometry, band, zone, labels }: BarLabelsProps) {
  return SIDES.map((side) => {
    const { x, y, width, height } = geometry.bar(side, band.left, band.right);
    const label = labels.find((text) => textWidth(text) + 4 < width);
    return (
      label && (
        <text key={side} className={`on-bar ${zone} side-${side}`} x={x + width / 2} y={y + height / 2 + 4}>
          {label}
        </text>
      )
    );
  });
}
