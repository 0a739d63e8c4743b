import { greatest } from "d3";
import { DTYPES, type Dtype } from "../../src/models/card.ts";
import { promptTexts, rate, type Work } from "../support.ts";

/** Prompts that nothing was tuned on. */
export const JOB_PROMPTS = promptTexts().slice(-3);

/** Finds the peer's fastest precision on a short job, and gives its speed on the whole one. */
export async function fastestStock(run: (dtype: Dtype, prompts: string[], length?: number) => Promise<Work>) {
  const trials: { dtype: Dtype; speed: number }[] = [];
  for (const dtype of DTYPES) {
    trials.push({ dtype, speed: rate(`  trying ${dtype}`, await run(dtype, JOB_PROMPTS.slice(0, 1), 20)) });
  }
  const { dtype } = greatest(trials, ({ speed }) => speed) ?? trials[0];
  return rate(`generate() at ${dtype}`, await run(dtype, JOB_PROMPTS));
}
