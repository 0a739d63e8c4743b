import * as z from "zod/mini";
import { type Framed, framingName } from "./framing.ts";

/** How a trace came to be. Whatever a source does not say is left out, and it may say more. */
export const provenanceSchema = z.looseObject({
  model: z.optional(z.string()),
  weights_sha256: z.optional(z.string()),
  dtype: z.optional(z.string()),
  device: z.optional(z.string()),
  /** Set where the model had no known answers that the device could be checked against. */
  unverified: z.optional(z.unknown()),
  seed: z.optional(z.number()),
  max_new_tokens: z.optional(z.number()),
  /** True for a model that has no chat template, and so continues its prompt as plain text. */
  base_model: z.optional(z.unknown()),
  /** See `readFraming`. */
  system_prompt: z.optional(z.unknown()),
  raw_prompt: z.optional(z.unknown()),
});
export type Provenance = z.infer<typeof provenanceSchema>;

type ModelKey = "model" | "dtype" | "device" | "unverified";

const WORDS: Record<string, string> = { q8: "8 bits", q4: "4 bits", cpu: "CPU", cuda: "CUDA", webgpu: "WebGPU" };

/** As in "SmolLM2-1.7B-Instruct · 8 bits · CPU". */
export function modelName({
  model,
  dtype,
  device,
  unverified,
  ...framing
}: Pick<Provenance, ModelKey> & Framed): string {
  const details = [dtype, device].flatMap((word) => (word ? [Object.hasOwn(WORDS, word) ? WORDS[word] : word] : []));
  const name = model?.split("/").pop() || "Unnamed model";
  return [name, ...details, unverified && "unverified", framingName(framing)].filter(Boolean).join(" · ");
}

/** A local server names its model by a path, which has no place in a study that may be published. */
export const withoutPath = (model: string) =>
  model.replace(/[\\/]+$/, "").replace(/^([/.~]|\w:|.*\/(?=.*\/)).*[\\/]/, "");
