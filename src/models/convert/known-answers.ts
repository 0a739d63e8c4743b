import { errorMessage } from "../../util/errors.ts";
import type { KnownAnswers, ModelFacts } from "../card.ts";

/**
 * Runs a model that has just been converted, on this machine's CPU and in floats. Where that cannot be done, as on a
 * platform without ONNX Runtime, the model has no known answers, and the page labels it unverified.
 */
export async function findKnownAnswers(folder: string, facts: ModelFacts): Promise<KnownAnswers> {
  process.env.ORT_DISABLE_TELEMETRY = "1";
  try {
    const { loadEngine } = await import("../runtime/engine.ts");
    const { computeKnownAnswers } = await import("../runtime/self-check.ts");
    const engine = await loadEngine(folder, facts, "cpu", { graph: "model" });
    return await computeKnownAnswers(engine).finally(engine.dispose);
  } catch (error) {
    console.error(`The model has no known answers, so Live will label it unverified: ${errorMessage(error)}`);
    return {};
  }
}
