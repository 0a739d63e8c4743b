import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import { sha256HexAfter } from "#platform";
import { utf8 } from "../util/strings.ts";

/** Uniform in [0, 1). */
export type Random = () => number;

/** The streams whose names begin with `start`, by the rest of their names. A long start is hashed only once. */
export function randomStreams(seed: number, start: string): (rest: string) => Random {
  // The two parts add up to the JSON of [seed, name].
  const hashRest = sha256HexAfter(utf8(JSON.stringify([seed, start]).slice(0, -2)));
  return (rest) => {
    const hash = hashRest(utf8(JSON.stringify([rest]).slice(2)));
    const state = [0, 8, 16, 24].map((i) => Number.parseInt(hash.slice(i, i + 8), 16) | 0);
    const generator = xoroshiro128plusFromState(state);
    return () => uniformFloat64(generator);
  };
}

/** A stream that depends on the seed and its own name alone, so on nothing else that runs beside it. */
export const randomStream = (seed: number, name: string): Random => randomStreams(seed, name)("");
