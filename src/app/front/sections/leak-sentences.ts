// What the sections on the leak and on cutting say.
import type { Reading } from "../../../metrics/inspection.ts";
import type { Sampler } from "../../../trace/sampler.ts";
import { plainPercent, plural } from "../../../util/format.ts";
import { inLeak, inP, inQ, type Phrase, say } from "../phrase.ts";
import { type Example, readExample } from "./example.ts";

export function describeLeak({ temperature, width, tokens, leakage, outsideP }: Reading): Phrase {
  const set = say`Here the set holds ${inP(plural(width, "token"))}`;
  if (tokens === width) return say`${set}, which is all that were recorded, so no leak can be seen.`;
  const [own, leaked] = [outsideP, leakage].map(plainPercent);
  const beside =
    own === leaked
      ? say`as the model itself would have it`
      : say`${leakage > outsideP ? "up" : "down"} from the model’s own ${inP(own)}`;
  return say`${set}, and leaves out ${plural(tokens - width, "other")}. At T = ${temperature}, ${inLeak(leaked)} of draws land outside it, ${beside}.`;
}

export const TOP_P = 0.9;
export const cutAt = (temperature: number, order: Sampler["order"]): Sampler => ({ temperature, top_p: TOP_P, order });

/** The same cut on the same logits, before temperature and after it. */
export const readBothOrders = (example: Example, temperature: number) =>
  [readExample(example, cutAt(temperature, "before")), readExample(example, cutAt(temperature, "after"))] as const;

/** A cut that falls past the head is placed by the tail's buckets. */
export function countKeptTokens({ kernel: { q }, step }: Reading): string {
  return q.kept > step.head.length + 1
    ? `about ${plural(Number(q.kept.toPrecision(2)), "token")}`
    : plural(q.kept, "token");
}

export function describeOrders(before: Reading, after: Reading): Phrase {
  const [first, second] = [before, after].map(countKeptTokens);
  const at = `At T = ${after.temperature}`;
  const extra = after.kernel.q.kept - before.kernel.q.kept;
  if (extra === 0) return say`${at} the order makes no difference here: both keep ${inQ(first)}, and nothing leaks.`;
  const kept = say`${at}, cutting first keeps ${inQ(first)}`;
  if (extra < 0) return say`${kept}. Cooling first leaves only ${inQ(second)}. Neither leaks.`;
  return say`${kept}, and nothing leaks. Heating first swells the tail before the cut looks at it, so the cut keeps ${inQ(second)}, and ${inLeak(plainPercent(after.leakage))} still leaks.`;
}
