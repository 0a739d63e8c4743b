import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import { shortHash } from "../util/hash.ts";

/** Uniform in [0, 1). */
export type Random = () => number;

/** A stream that depends on the seed and its own name alone, so on nothing else that runs beside it. */
export function randomStream(seed: number, name: string): Random {
  const hash = shortHash(JSON.stringify([seed, name]), 32);
  const generator = xoroshiro128plusFromState([0, 8, 16, 24].map((i) => Number.parseInt(hash.slice(i, i + 8), 16) | 0));
  return () => uniformFloat64(generator);
}
