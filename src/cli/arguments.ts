import { InvalidArgumentError } from "commander";
import { CRITERIA, type Criterion } from "../judge/rubric.ts";

export function decimal(text: string): number {
  if (!text.trim() || Number.isNaN(Number(text))) throw new InvalidArgumentError(`"${text}" is not a number.`);
  return Number(text);
}

export function decimals(text: string): number[] {
  return text.split(",").map(decimal);
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = decimal(text);
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    const limit = most < Number.MAX_SAFE_INTEGER ? `to ${most}` : "up";
    throw new InvalidArgumentError(`It must be a whole number from ${least} ${limit}.`);
  };
}

export function name(text: string): string {
  return someText(text).trim().normalize();
}

export function someText(text: string): string {
  if (!text.trim()) throw new InvalidArgumentError("It must not be empty.");
  return text;
}

/** For an option that may be given several times. */
export const repeated = (text: string, earlier: string[] = []) => [...earlier, text];

export function tableFile(path: string): string {
  if (!/\.(parquet|csv)$/i.test(path)) throw new InvalidArgumentError("It must end in .parquet or .csv.");
  return path;
}

/** Adds a criterion that has a rubric, or one that is given as `NAME=MEANING`, to the `earlier` ones. */
export function criteria(text: string, earlier: Criterion[] = []): Criterion[] {
  const [given, ...rest] = text.split("=");
  const meaning = rest.join("=").trim();
  const criterion = meaning ? { name: name(given), meaning } : CRITERIA.find((known) => known.name === name(given));
  if (!criterion) {
    const known = CRITERIA.map((one) => one.name).join(" and ");
    throw new InvalidArgumentError(
      `Only ${known} have a rubric. Say what another means, as in "humour=How funny it is".`,
    );
  }
  if (earlier.some((one) => one.name === criterion.name)) throw new InvalidArgumentError("It is given twice.");
  return [...earlier, criterion];
}
