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
function findCovered(pixel: number, pixels: number, items: number) {
  const from = Math.floor((pixel * items) / pixels);
  return { from, to: Math.max(from + 1, Math.floor(((pixel + 1) * items) / pixels)) };
}

export interface TextScale {
  /** The tokens that span the width, and the value that has the last colour. */
  longest: number;
  top: number;
}

/** For each position, the sum of the tokens before it in all these rows, and how many those are. */
function accumulate(rows: Uint8Array[], sums: Float64Array, counts: Float64Array): void {
  sums.fill(0);
  counts.fill(0);
  for (const row of rows) {
    for (let i = 0; i < row.length; i++) {
      sums[i + 1] += row[i];
      counts[i + 1]++;
    }
  }
  for (let i = 1; i < sums.length; i++) {
    sums[i] += sums[i - 1];
    counts[i] += counts[i - 1];
  }
}

/** RGBA pixels. One that covers several tokens has their mean, so none is dropped however many there are. */
export function paintTexts(rows: Uint8Array[], { longest, top }: TextScale, width: number, height: number) {
  const pixels = new Uint8ClampedArray(4 * width * height);
  const columns = range(width).map((x) => findCovered(x, width, longest));
  const [sums, counts] = [new Float64Array(longest + 1), new Float64Array(longest + 1)];
  for (let y = 0; y < height; y++) {
    const lines = findCovered(y, height, rows.length);
    const covered = rows.slice(lines.from, lines.to);
    accumulate(covered, sums, counts);
    for (let x = 0; x < width; x++) {
      const { from, to } = columns[x];
      const tokens = counts[to] - counts[from];
      if (tokens === 0) continue;
      const mean = (sums[to] - sums[from]) / tokens;
      const { r, g, b, opacity } = PALETTE[Math.round((SHADES - 1) * Math.min(1, mean / top))];
      const at = 4 * (y * width + x);
      pixels[at] = r;
      pixels[at + 1] = g;
      pixels[at + 2] = b;
      pixels[at + 3] = (255 * opacity * tokens) / (covered.length * (to - from));
    }
  }
  return pixels;
}
