// A sampler trades quality for diversity as its temperature rises. Samplers are compared at equal quality.
import { max, pairs } from "d3-array";
import { isKnown } from "./aggregates.ts";

export interface Tradeoff {
  quality: number;
  diversity: number;
}

/**
 * The most diversity on the path through these points, coolest first, whose quality is `bar` or more. The path is straight
 * between points. NaN if it never has that quality.
 */
export function diversityAtQuality(points: Tradeoff[], bar: number): number {
  const path = points.filter(({ quality, diversity }) => isKnown(quality) && isKnown(diversity));
  const crossings = pairs(path)
    .filter(([a, b]) => a.quality >= bar !== b.quality >= bar)
    .map(([a, b]) => a.diversity + ((b.diversity - a.diversity) * (bar - a.quality)) / (b.quality - a.quality));
  const above = path.filter(({ quality }) => quality >= bar).map(({ diversity }) => diversity);
  return max([...above, ...crossings]) ?? Number.NaN;
}
