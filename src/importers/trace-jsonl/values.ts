/** OpenAI and vLLM write this where they have no value. */
const SENTINEL = -9999;
/** No model's logit is this far from 0. A mask such as −1e9 is, and so is llama.cpp's −3.4e38. */
const MOST_LOGIT = 1e6;

/** A logit or a log-probability, or null for a placeholder or a mask. `index` only serves the message. */
export function readLogit(value: unknown, field: string, index?: number): number | null {
  if (typeof value === "number" && value <= MOST_LOGIT) return value === SENTINEL || value < -MOST_LOGIT ? null : value;
  if (value === null || (typeof value === "string" && /^-inf(inity)?$/i.test(value))) return null;
  const shown = typeof value === "number" ? value : (JSON.stringify(value)?.slice(0, 30) ?? "missing");
  throw new Error(`${index === undefined ? `"${field}"` : `${field}[${index}]`} is ${shown}, which is no logit`);
}
