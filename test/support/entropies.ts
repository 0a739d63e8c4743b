// Traces whose entropies are known.
import { Histogram } from "../../src/math/histogram.ts";

/** A position where p is even over so many of 2,000 tokens, so that its entropy is their logarithm. */
export function evenOver(tokens: number) {
  const logits = Float64Array.from({ length: 2000 }, (_, id) => (id < tokens ? 0 : -50));
  return { id: 0, ...new Histogram().fill(logits).record(0, 200) };
}
export const [SURE, LOST] = [evenOver(1), evenOver(1000)];
/** A trace from runs of steps, each with its length. */
export const madeUpTrace = (...runs) => ({
  id: "t",
  promptId: "p",
  origin: "sampled",
  provenance: {},
  temperature: 1,
  k: 200,
  text: "",
  steps: runs.flatMap(([step, count]) => Array(count).fill(step)),
});
