// The folder of one prepared model: its card, and whether its files are as they were made.
import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod/mini";
import { shortHash } from "../../util/hash.ts";
import { checksumFile } from "../../util/node/hash-files.ts";
import { parseJson, validate } from "../../util/validate.ts";
import { CARD_FILE, DTYPES, type ModelCard, modelCardSchema } from "../card.ts";
import { CONVERTER_VERSION } from "../convert/convert.ts";

/** Says what the model was made from. It may hold a path of this machine, so it is never served or published. */
export const SOURCE_FILE = "source.json";

/** What is in one of the folder's JSON files, or undefined if that is missing or damaged. */
function readJson<T>(folder: string, file: string, read: (json: unknown) => T): T | undefined {
  try {
    return read(parseJson(readFileSync(join(folder, file), "utf8")));
  } catch {
    return undefined;
  }
}

/** The arguments with which `prepareModel` makes this model again. */
export function readSource(folder: string) {
  return readJson(folder, SOURCE_FILE, (json) => validate(z.object({ name: z.string(), dtype: z.enum(DTYPES) }), json));
}

/** The part of a card that every version of the converter writes. */
export function readRecipe(folder: string) {
  return readJson(folder, CARD_FILE, (json) => validate(z.object({ recipe: z.string(), converter: z.int() }), json));
}

/** The name ends in a hash of the rest of the card, which is thereby checked too. */
export function nameFolder({ model, recipe, ...facts }: Omit<ModelCard, "folder">): string {
  const label = basename(model).replace(/^\W|[^\w.-]/g, "_");
  return `${label}-${facts.dtype}-${shortHash(JSON.stringify([recipe, facts]), 8)}`;
}

/** The folder's card, unless it is damaged or another version of the converter wrote it. */
export function readCard(folder: string): ModelCard | undefined {
  return readJson(folder, CARD_FILE, (json) => {
    const card = validate(modelCardSchema, json);
    // Validation may reorder the keys that were hashed.
    const { folder: name, ...written } = json as ModelCard;
    return card.converter === CONVERTER_VERSION && name === nameFolder(written) ? card : undefined;
  });
}

export function hasRightSize(folder: string, card: ModelCard, file: string): boolean {
  return statSync(join(folder, file), { throwIfNoEntry: false })?.size === card.files[file];
}

export async function isIntact(folder: string, card: ModelCard, file: string): Promise<boolean> {
  return hasRightSize(folder, card, file) && (await checksumFile(join(folder, file))) === card.checksums[file];
}

/** The files that are missing, or not as they were made. */
export async function findDamage(folder: string, card: ModelCard): Promise<string[]> {
  const files = Object.keys(card.files);
  const intact = await Promise.all(files.map((file) => isIntact(folder, card, file)));
  return files.filter((_, i) => !intact[i]);
}
