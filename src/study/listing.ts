import * as z from "zod/mini";
import { modelName } from "../trace/provenance.ts";
import { comparesSamplers } from "../trace/setups.ts";
import type { Manifest } from "./manifest.ts";

/** A site lists its studies here, each in a folder of its name beside this file. */
export const INDEX_FILE = "studies/index.json";
/** The study that a site opens on. */
export const MAIN_STUDY = "main";

const IMPORTED = "yours-";
/** Whether a study of this name is in the visitor's browser, and not on the site. */
export const isImported = (name: string) => name.startsWith(IMPORTED);
export const newImportedName = () => `${IMPORTED}${Date.now().toString(36)}${Math.random().toString(36).slice(2, 5)}`;

/** Enough of a study to offer it in a menu. */
export const listingSchema = z.object({
  name: z.string(),
  title: z.string(),
  prompts: z.int(),
  temperatures: z.array(z.number()),
  /** Marks a study that compares samplers. */
  samplers: z.optional(z.boolean()),
  /** Marks the bundled study that the front page is told with. A site of other studies has none. */
  front: z.optional(z.boolean()),
});
export type Listing = z.infer<typeof listingSchema>;

export function findFrontStudy(listings: Listing[]): { name: string; isBundled: boolean } {
  const marked = listings.find(({ front }) => front);
  return { name: marked?.name ?? MAIN_STUDY, isBundled: marked !== undefined };
}

export function studyTitle({ provenance }: Manifest): string {
  const models = [...new Set(provenance.map(({ model }) => modelName({ model })))];
  return models.length > 2 ? `${models.length} models` : models.join(" and ") || modelName({});
}

/** Fewer temperatures cannot place a cliff. */
export const LEAST_IN_SWEEP = 5;
export const isSweep = ({ temperatures }: { temperatures: number[] }) => temperatures.length >= LEAST_IN_SWEEP;

/** A word that tells a study from others of its model. */
export function nameKind(manifest: Manifest): string | undefined {
  return comparesSamplers(manifest.conditions) ? "samplers" : isSweep(manifest) ? "sweep" : undefined;
}

export function buildListing(name: string, manifest: Manifest): Listing {
  const { prompts, temperatures } = manifest;
  return {
    name,
    title: [studyTitle(manifest), nameKind(manifest)].filter(Boolean).join(" "),
    prompts: prompts.length,
    temperatures,
    ...(comparesSamplers(manifest.conditions) && { samplers: true }),
  };
}
