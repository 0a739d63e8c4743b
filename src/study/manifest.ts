import { sort } from "d3-array";
import * as z from "zod/mini";
import { roundFloat32 } from "../trace/condition.ts";
import { provenanceSchema } from "../trace/provenance.ts";
import { samplerSchema, temperatureSchema } from "../trace/sampler.ts";
import { shortHash } from "../util/hash.ts";
import { validate } from "../util/validate.ts";
import { type Caveat, failureNote, listCaveats, mergeShortfalls } from "./caveats.ts";

export const MANIFEST_FILE = "study.json";
export const VOCABULARY_FILE = "tokens.parquet";
export const RANKINGS_FILE = "rankings.csv";
export const RATINGS_FILE = "ratings.csv";
/** People add and edit these, so the manifest does not list them, and a study may lack either. */
export const RATER_FILES = [RANKINGS_FILE, RATINGS_FILE];
/** What a capture has saved since it last wrote the manifest. */
export const JOURNAL_FILE = ".journal";
export const TRACES_FOLDER = "traces";
/** Only a site's copy of a study has it. */
export const EXCERPTS_FOLDER = "excerpts";
export const FORMAT = "thermoscope-study";
export const FORMAT_VERSION = 1;

/** A prompt's file is named after its contents, never after its id. */
export const tracesFile = (hash: string) => `${TRACES_FOLDER}/${hash}.parquet`;

const hash = z.string().check(z.regex(/^[0-9a-f]{16}$/, "must be 16 hex digits"));

const tally = z.optional(z.int().check(z.positive()));
/** A trace that was asked for and never came. */
const failureSchema = z.object({
  trace: z.optional(z.string()),
  temperature: z.optional(z.number()),
  cause: z.string(),
});
export type Failure = z.infer<typeof failureSchema>;

/** Mean KL divergences from the fp32 model's p, in nats, over `positions` that were written at `temperature`. */
const precisionSchema = z.object({
  temperature: z.number(),
  positions: z.int(),
  weights: z.object({ q8: z.number(), q8_int8: z.number(), q4: z.number() }),
  temperatures: z.record(z.string(), z.number()),
});
export type Precision = z.infer<typeof precisionSchema>;

const conditionSchema = z.object({
  id: z.string(),
  model: z.optional(z.string()),
  dtype: z.optional(z.string()),
  system_prompt: z.optional(z.string()),
  raw_prompt: z.optional(z.boolean()),
  sampler: samplerSchema,
});

const manifestSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  /** A few sentences for the page's readers, which the study's author may add. */
  description: z.optional(z.string()),
  /** The id of the prompt that Explore opens on, if not the first. */
  opening_prompt: z.optional(z.string()),
  /** One entry for a capture; an import has as many as its traces have different ones. */
  provenance: z.array(provenanceSchema),
  temperatures: z.array(temperatureSchema),
  /** Written with the features. Whoever needs them of every study reads them from its summaries. */
  conditions: z.optional(z.array(conditionSchema)),
  /** Absent from a study of an earlier release, whose prompts and rankings are read as they were then. */
  analysis_order: z.optional(z.literal("hash")),
  vocabulary: hash,
  /** The hashes of the stored summaries, by file name less `.parquet`. They are a cache, so any other shape reads as none. */
  features: z.catch(z.optional(z.object({ version: z.int(), files: z.record(z.string(), hash) })), undefined),
  precision: z.optional(precisionSchema),
  failed: z.optional(z.array(failureSchema)),
  prompts: z.array(
    z.object({
      id: z.string(),
      text: z.optional(z.string()),
      family: z.optional(z.string()),
      hash,
      traces: z.int(),
      shortfall: z.optional(z.object({ k: tally, values: tally, positions: tally })),
    }),
  ),
});
export type Manifest = z.infer<typeof manifestSchema>;
export type PromptEntry = Manifest["prompts"][number];

export function parseManifest(json: unknown): Manifest {
  const { format, version } = Object(json);
  if (format !== FORMAT) throw new Error("not the manifest of a Thermoscope study");
  if (version > FORMAT_VERSION) {
    throw new Error(`format version ${version} is newer than this Thermoscope reads (${FORMAT_VERSION}); update it`);
  }
  const manifest = validate(manifestSchema, json);
  const { prompts, temperatures } = manifest;
  if (new Set(prompts.map(({ id }) => id)).size < prompts.length) throw new Error("it lists a prompt twice");
  if (temperatures.some((t, i) => t <= temperatures[i - 1])) throw new Error("its temperatures must ascend");
  return { ...manifest, temperatures: [...new Set(temperatures.map(roundFloat32))] };
}

/** The files that a manifest names, each with its hash, and the manifest itself. */
export function listStudyFiles({ vocabulary, features, prompts }: Manifest): { path: string; hash?: string }[] {
  const summaries = Object.entries(features?.files ?? {}).filter(([name]) => /^[\w-]+$/.test(name));
  return [
    { path: VOCABULARY_FILE, hash: vocabulary },
    ...summaries.map(([name, hash]) => ({ path: `${name}.parquet`, hash })),
    ...prompts.map(({ hash }) => ({ path: tracesFile(hash), hash })),
    { path: MANIFEST_FILE },
  ];
}

/**
 * The ids of a family's prompts, or without one, of all, in the order that statistics take them in. Seeded resamples and
 * the held-out part depend on that order, so it follows from the ids and not from how the files were arranged.
 */
export function promptIds({ prompts, analysis_order }: Manifest, family?: string): string[] {
  const ids = prompts.filter((prompt) => !family || prompt.family === family).map(({ id }) => id);
  if (!analysis_order) return ids;
  const hashes = new Map(ids.map((id) => [id, shortHash(id)]));
  return sort(ids, (id) => hashes.get(id));
}

/** The prompt that the study opens on. */
export function openingPrompt({ prompts, opening_prompt }: Manifest): PromptEntry {
  return prompts.find(({ id }) => id === opening_prompt) ?? prompts[0];
}

/** Among the cached files: the entropy at every token. */
export const ENTROPIES_FILE = "overview-entropies";

/** Among the cached files: the names that one prompt needs, so that the first chart does without all the others. */
export const namesFile = ({ hash }: PromptEntry) => `names-${hash}`;

/** What its sources left out or may have changed, and the traces that never came. */
export function findCaveats({ provenance, prompts, failed = [] }: Manifest): Caveat[] {
  const shortfall = mergeShortfalls(prompts.map((prompt) => prompt.shortfall));
  const caveats = listCaveats(provenance, shortfall);
  return failed.length > 0 ? [...caveats, { id: "failed", text: failureNote(failed) }] : caveats;
}

export const studyCaveats = (manifest: Manifest) => findCaveats(manifest).map(({ text }) => text);
