// The cuts that a sampler can make. Its schema, its name, Live's menu and the importers all follow from this table.
import * as z from "zod/mini";
import type { TokenOrder } from "../math/token-order.ts";

interface Cut {
  /** As trace JSONL and the services spell it. */
  key: string;
  name: string;
  bounds: z.ZodMiniNumber<number>;
  /** A value that switches it off. Services have others, such as −1, which `isOn` knows too. */
  off: number;
  isOn(value: number): boolean;
  /** Whether it keeps other tokens before temperature than after. */
  dependsOnTemperature: boolean;
  /** Whether it cannot even be estimated from the top candidates. */
  needsTail: boolean;
  /** How many top tokens it keeps at `temperature`, where the cuts before it have `left` so many. At least 1. */
  countKept(value: number, logits: TokenOrder, temperature: number, left: number): number;
  menu: { min: number; max: number; step: number; meaning: string };
}

/** In the order in which llama.cpp applies them. So does transformers, which lacks the first. */
export const CUTS = [
  {
    key: "top_n_sigma",
    name: "top-nσ",
    bounds: z.number().check(z.gte(0)),
    off: 0,
    isOn: (n) => n > 0,
    dependsOnTemperature: false,
    needsTail: true,
    countKept: (n, logits) => logits.countWithin(n * logits.deviation()),
    menu: { min: 0, max: 10, step: 0.1, meaning: "Keep logits this many standard deviations from the top, such as 1." },
  },
  {
    key: "top_k",
    name: "top-k",
    bounds: z.int().check(z.gte(0)),
    off: 0,
    isOn: (k) => k > 0,
    dependsOnTemperature: false,
    needsTail: false,
    countKept: (k) => k,
    menu: { min: 1, max: 1e6, step: 1, meaning: "Keep this many of the likeliest tokens, such as 40." },
  },
  {
    key: "top_p",
    name: "top-p",
    bounds: z.number().check(z.positive(), z.lte(1)),
    off: 1,
    isOn: (share) => share < 1,
    dependsOnTemperature: true,
    needsTail: false,
    countKept: (share, logits, temperature, left) => logits.countHolding(share, temperature, left),
    menu: { min: 0.01, max: 1, step: 0.01, meaning: "Keep the fewest that hold this share, such as 0.9." },
  },
  {
    key: "min_p",
    name: "min-p",
    bounds: z.number().check(z.gte(0), z.lte(1)),
    off: 0,
    isOn: (ratio) => ratio > 0,
    dependsOnTemperature: true,
    needsTail: false,
    countKept: (ratio, logits, temperature) => logits.countWithin(-Math.log(ratio) * temperature),
    menu: { min: 0, max: 1, step: 0.01, meaning: "Keep those at least this likely beside the top one, such as 0.1." },
  },
] as const satisfies Cut[];

export type CutKey = (typeof CUTS)[number]["key"];

/** An object with a value for every cut, under the cut's key. */
export function mapCuts<T>(pick: (cut: Cut) => T): Record<CutKey, T> {
  return Object.fromEntries(CUTS.map((cut) => [cut.key, pick(cut)])) as Record<CutKey, T>;
}
