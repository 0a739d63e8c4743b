// Texts as rows of pixels, each token in the colour of its entropy.
import { range, rgb, scaleLinear } from "d3";

/** From sure to lost. The calm end is translucent, so that the same pixels suit a light page and a dark one. */
const STOPS: [share: number, colour: string][] = [
  [0, "rgba(70, 135, 215, 0.16)"],
  [0.25, "rgba(70, 135, 215, 0.62)"],
  [0.5, "rgba(226, 120, 165, 0.75)"],
  [0.75, "rgba(208, 62, 120, 0.95)"],
  [1, "rgba(160, 22, 80, 1)"],
];
const SHADES = 256;

export const ENTROPY_GRADIENT = `linear-gradient(90deg, ${STOPS.map(([, colour]) => colour).join(", ")})`;

const colour = scaleLinear(
  STOPS.map(([share]) => share * (SHADES - 1)),
  STOPS.map(([, colour]) => colour),
);
const PALETTE = range(SHADES).map((shade) => rgb(colour(shade)));

/** The items that a pixel covers, where `items` are spread over `pixels`. It covers one at least. */
function findCovered(pixel: number, pixels: number, items: number): [number, number] {
  const from = Math.floor((pixel * items) / pixels);
  return [from, Math.max(from + 1, Math.floor(((pixel + 1) * items) / pixels))];
}

export interface TextScale {
  /** The tokens that span the width, and the value that has the last colour. */
  longest: number;
  top: number;
}

/** RGBA pixels. One that covers several tokens has their mean, so none is dropped however many there are. */
export function paintTexts(rows: Uint8Array[], { longest, top }: TextScale, width: number, height: number) {
  const pixels = new Uint8ClampedArray(4 * width * height);
  const columns = range(width).map((x) => findCovered(x, width, longest));
  for (let y = 0; y < height; y++) {
    const covered = rows.slice(...findCovered(y, height, rows.length));
    for (let x = 0; x < width; x++) {
      const [from, to] = columns[x];
      let sum = 0;
      let tokens = 0;
      for (const row of covered) for (let i = from; i < to && i < row.length; i++, tokens++) sum += row[i];
      if (tokens === 0) continue;
      const { r, g, b, opacity } = PALETTE[Math.round((SHADES - 1) * Math.min(1, sum / tokens / top))];
      const at = 4 * (y * width + x);
      pixels[at] = r;
      pixels[at + 1] = g;
      pixels[at + 2] = b;
      pixels[at + 3] = (255 * opacity * tokens) / (covered.length * (to - from));
    }
  }
  return pixels;
}
