import type { Provenance } from "./trace.ts";

const WORDS: Record<string, string> = { q8: "8 bits", q4: "4 bits", cpu: "CPU", cuda: "CUDA", webgpu: "WebGPU" };

/** As in "SmolLM2-1.7B-Instruct · 8 bits · CPU". */
export function modelName({ model, dtype, device }: Pick<Provenance, "model" | "dtype" | "device">): string {
  const details = [dtype, device].flatMap((word) => (word ? [Object.hasOwn(WORDS, word) ? WORDS[word] : word] : []));
  return [model?.split("/").pop() || "Unnamed model", ...details].join(" · ");
}

/** A local server names its model by a path, which has no place in a study that may be published. */
export const withoutPath = (model: string) =>
  model.replace(/[\\/]+$/, "").replace(/^([/.~]|\w:|.*\/(?=.*\/)).*[\\/]/, "");
