import { plural } from "./format.ts";

/**
 * A note on the records of a file that cannot be used, if there are any. Where they outnumber those that are `kept`, the
 * file itself is at fault, and is refused.
 */
export function noteLeftOut(faults: Error[], kept: number, unit: string): string[] {
  if (faults.length > kept) throw faults[0];
  return faults.length > 0 ? [`Left out: ${plural(faults.length, unit)}, ${citeFault(faults)}.`] : [];
}

export const citeFault = ([first, ...others]: Error[]) => `${others.length > 0 ? "such as " : ""}${first.message}`;
