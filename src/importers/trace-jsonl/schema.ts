import * as z from "zod/mini";
import { provenanceSchema } from "../../trace/provenance.ts";
import { samplerSchema } from "../../trace/sampler.ts";

/** Ids and counts are stored as 32-bit integers. */
export const MAX_ID = 2 ** 31 - 2;

const count = z.int().check(z.positive(), z.lte(MAX_ID));
const index = z.int().check(z.gte(0), z.lte(MAX_ID));
/** Spreadsheets and data frames turn ids such as 17 into numbers. */
export const nameSchema = z.pipe(
  z.union([z.string().check(z.trim(), z.minLength(1, "is empty")), z.number()], "must be text or a number"),
  z.transform(String),
);
/** The long lists are checked item by item in `step.ts`, many times faster than a schema would. */
const list = z.custom<unknown[]>(Array.isArray, {
  error: ({ input }) => (input === undefined ? "missing" : "must be a list"),
});

export const stepSchema = z.object({
  id: index,
  token: z.nullish(z.string()),
  bytes: z.nullish(z.array(z.int().check(z.gte(0), z.lte(255)))),
  ids: z.nullish(list),
  logits: list,
  tokens: z.nullish(list),
  rank: z.nullish(count),
  hidden: z.nullish(z.boolean()),
  tail: z.nullish(z.object({ logits: list, counts: z.array(count) })),
  head_mass: z.nullish(z.number().check(z.positive(), z.lte(1 + 1e-6))),
  sampler: z.nullish(samplerSchema),
  kept: z.nullish(count),
  picked: z.nullish(z.boolean()),
  k: z.nullish(count),
});
export type StepJson = z.infer<typeof stepSchema>;

export const traceSchema = z.object({
  id: z.nullish(nameSchema),
  prompt_id: nameSchema,
  prompt: z.nullish(z.string()),
  family: z.nullish(z.string()),
  temperature: z.nullish(z.number()),
  sample: z.nullish(index),
  model: z.nullish(z.string()),
  k: z.nullish(count),
  full_vocabulary: z.nullish(z.boolean()),
  origin: z.nullish(z.enum(["sampled", "supplied"])),
  parent: z.nullish(z.object({ id: nameSchema, position: index })),
  end: z.nullish(z.string()),
  provenance: z.nullish(provenanceSchema),
  values: z.nullish(z.enum(["raw", "tempered"])),
  missing: z.nullish(z.object({ values: z.nullish(index), positions: z.nullish(index) })),
  context_text: z.nullish(z.string()),
  text: z.nullish(z.string()),
  steps: list,
});
export type TraceJson = z.infer<typeof traceSchema>;
