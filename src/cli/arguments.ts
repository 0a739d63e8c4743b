import { InvalidArgumentError } from "commander";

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
  if (!text.trim()) throw new InvalidArgumentError("It must not be empty.");
  return text.trim();
}

/** For an option that may be given several times. */
export const repeated = (text: string, earlier: string[] = []) => [...earlier, text];

export function tableFile(path: string): string {
  if (!/\.(parquet|csv)$/i.test(path)) throw new InvalidArgumentError("It must end in .parquet or .csv.");
  return path;
}
